import {expect} from 'chai'
import fc from 'fast-check'
import {plainOf, rowOf, widthOf, wrapRow} from '../src/ui/text/rows.ts'
import {rowsOfBlock} from '../src/ui/transcript/blocks.ts'
import {diffRows} from '../src/ui/transcript/diff.ts'
import {Pager} from '../src/ui/transcript/pager.ts'
import {Scrollback} from '../src/ui/transcript/scrollback.ts'
import {Transcript} from '../src/ui/transcript/transcript.ts'

const look = {width: 40, details: false}
const texts = (rows) => rows.map((row) => plainOf(row).trimEnd())
const REPLY = `# Title\n\nSome **bold words** in a paragraph that is longer than one row.\n\n- one\n- two\n\n\`\`\`py\n"""a\nb"""\n\`\`\`\n\n| a | b |\n|---|---|\n| 1 | 22 |\n\nEnd.`

describe('rows', () => {
  it('wrap within the width and lose nothing', () => {
    const text = fc.array(fc.constantFrom('a', 'word', ' ', 'こ', '⚠️', '\t', '\x1b'), {maxLength: 60, size: 'max'})
    const property = fc.property(text, fc.integer({min: 4, max: 30}), (pieces, width) => {
      const row = rowOf(pieces.join(''))
      const [exact, byWords] = [wrapRow(row, width, 'characters'), wrapRow(row, width)]
      for (const each of [...exact, ...byWords]) expect(widthOf(each)).to.be.at.most(width)
      expect(exact.map(plainOf).join('')).to.equal(plainOf(row))
      expect(byWords.map(plainOf).join('').replaceAll(' ', '')).to.equal(plainOf(row).replaceAll(' ', ''))
    })
    fc.assert(property, {seed: 221})
  })

  it('number a diff, and take no changed line for a header', () => {
    const diff =
      'diff --git a/a.sql b/a.sql\n--- a/a.sql\n+++ b/a.sql\n@@ -8,2 +8,2 @@\n keep\r\n--- old\n+++ new\n\\ No newline\n'
    expect(texts(diffRows(diff, 40))).to.eql([' 8   keep', ' 9 - -- old', ' 9 + ++ new'])
  })

  it('fold a tool call to one line that keeps its result', () => {
    const call = {callId: '1', name: 'shell', label: 'x'.repeat(99), input: {}, by: 'model'} as const
    const tool = {type: 'tool', ...call, status: 'failed', summary: 'exit 2', output: 'why\n'} as const
    expect(texts(rowsOfBlock(tool, look))).to.eql([`✗ shell ${'x'.repeat(22)}… · exit 2`])
    expect(texts(rowsOfBlock(tool, {...look, details: true})).at(-1)).to.equal('  │ why')
  })
})

describe('the scrollback', () => {
  function printer() {
    const transcript = new Transcript()
    const scrollback = new Scrollback(transcript)
    const printed: string[] = []
    const draw = () => {
      const {finished, live} = scrollback.advance(look)
      printed.push(...texts(finished))
      return texts(live)
    }
    return {transcript, printed, draw}
  }

  it('prints a streamed reply once, as it would print it whole', () => {
    const property = fc.property(fc.integer({min: 1, max: 30}), (size) => {
      const {transcript, printed, draw} = printer()
      for (let at = 0; at < REPLY.length; at += size, draw())
        transcript.addDelta({type: 'text', text: REPLY.slice(at, at + size)})
      transcript.settle()
      transcript.addEntry({type: 'assistant', text: REPLY})
      expect(draw()).to.eql([])
      expect(printed).to.eql(['', ...texts(rowsOfBlock({type: 'assistant', text: REPLY}, look))])
    })
    fc.assert(property, {seed: 221, numRuns: 20})
  })

  it('shows words before their line ends, and what is added meanwhile', () => {
    const {transcript, draw} = printer()
    transcript.addDelta({type: 'text', text: 'First wo'})
    transcript.add({type: 'shown', text: 'aside'})
    expect(draw()).to.eql(['● First wo', '', '  aside'])
  })

  it('says so when a reply is started again', () => {
    const {transcript, printed, draw} = printer()
    for (const text of ['Half', 'Whole']) {
      transcript.addDelta({type: 'text', text})
      transcript.settle()
    }
    transcript.addEntry({type: 'assistant', text: 'Whole'})
    draw()
    expect(printed.join(' ').replace(/ +/g, ' ')).to.equal(
      ' ● Half · The reply above broke off, and is not kept. ● Whole',
    )
  })
})

describe('the pager', () => {
  it('follows the end until it is scrolled, and then stays put', () => {
    const transcript = new Transcript()
    const pager = new Pager(transcript)
    const add = (text: string) => transcript.add({type: 'shown', text})
    const view = () => texts(pager.view(look, 4)).join('').trim()
    for (let count = 1; count <= 5; count++) add(String(count))
    expect(view()).to.equal('4  5')
    pager.page(-1)
    add('6')
    expect(view()).to.equal('3  4')
    pager.scroll(-99)
    expect(view()).to.equal('1  2')
    pager.scroll(99)
    expect([view(), pager.isAtEnd]).to.eql(['5  6', true])
  })
})

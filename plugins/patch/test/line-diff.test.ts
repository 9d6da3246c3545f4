import {expect} from 'chai'
import {seeded} from './spoil.ts'
import {applyLineEdits, type LineEdit, lineEdits} from '../src/diff/line-edits.ts'
import {EditSet} from '../src/fix/byte-edits.ts'
import {LineMap} from '../src/gate/line-map.ts'
import {lineDiff} from '../src/review/line-diff.ts'

const sizeOf = (edits: LineEdit[]) => edits.reduce((sum, {start, end, lines}) => sum + end - start + lines.length, 0)

describe('the diff of a review', () => {
  it('is true, and as short as any', () => {
    const random = seeded(7)
    for (let round = 0; round < 500; round++) {
      const [before, after] = [0, 3].map((from) => Array.from({length: random(14)}, () => `${from + random(7)}`))
      const edits = lineDiff(before, after)
      expect(applyLineEdits(before, edits)).to.eql(after)
      expect(sizeOf(edits)).to.equal(sizeOf(lineEdits(before, after)))
    }
  })

  it('keeps 20,000 small edits to one file apart', () => {
    const file = (call: string) => Array.from({length: 20_000}, (_, at) => [`x${at} = ${call}`, '']).flat()
    expect(lineDiff(file('load'), file('safe_load'))).to.have.length(20_000)
  })
})

describe('a map of lines', () => {
  const state = (letters: string) => ({bytes: Buffer.from([...letters].join('\n')), mode: 0o644})
  const map = new LineMap({path: 'f', before: state('abcdefgh'), after: state('XabCdefYgh')})

  it('follows lines through a change', () => {
    expect([1, 3, 6, 7].map((line) => map.after(line))).to.eql([2, 4, 7, 9])
    expect([4, 5].map((line) => map.replacedBy(line))).to.eql([[3, 3], undefined])
  })

  it('knows which were rewritten or have a new neighbour', () => {
    expect([1, 2, 3, 4, 5, 6, 7, 8].filter((line) => map.touches([line, line]))).to.eql([1, 3, 6, 7])
  })
})

describe("a file's edits", () => {
  const edit = (start: number, end: number, text = '') => ({start, end, replacement: Buffer.from(text)})
  const editSet = new EditSet(30)
  editSet.enter([edit(2, 5), edit(10, 10, 'quote('), edit(20, 20, ')')])

  it('may touch, and may not overlap', () => {
    const admitted = [edit(2, 2), edit(5, 5), edit(5, 10), edit(2, 5), edit(10, 12)]
    const refused = [edit(3, 3), edit(4, 6), edit(2, 5, 'x'), edit(9, 11)]
    expect([...admitted, ...refused].filter((one) => editSet.admits([one]))).to.eql(admitted)
  })

  it('do not let two wrappers share one bracket', () => {
    expect(editSet.admits([edit(12, 12, 'escape('), edit(20, 20, ')')])).to.equal(false)
    expect(editSet.admits([edit(10, 10, 'quote('), edit(20, 20, ')'), edit(25, 26)])).to.equal(true)
  })
})

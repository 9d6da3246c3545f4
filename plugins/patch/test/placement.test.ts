import {expect} from 'chai'
import {inProcess} from './in-process.ts'
import {diffOf, numbered, refusalOf, text} from './support.ts'

const HEADER = '--- a/f\n+++ b/f\n'

describe('placing a diff', () => {
  let gate: Awaited<ReturnType<typeof inProcess>>
  before(async () => (gate = await inProcess()))
  const placed = (before: string | Buffer, ...rows: string[]) => gate.placed('f', before, HEADER + text(...rows))
  const planned = (diff: string) => gate.plan({kind: 'diff', diff})

  for (const [header, repair] of [
    ['@@ -1,2 +1,2 @@', 'counts'],
    ['@@ -2 +2 @@', 'counts'],
    ['@@ -70,4 +70,4 @@', 'position'],
    ['@@', 'position'],
  ]) {
    it(`places four lines under ${header} by their content, and lists the repair`, async () => {
      const result = await placed(text('a', 'b', 'c', 'd', 'e'), header, ' a', ' b', '-c', '+C', ' d')
      expect(result.text).to.equal(text('a', 'b', 'C', 'd', 'e'))
      expect(result.repairs).to.include(repair)
    })
  }

  it('lists no repair for a true diff', async () => {
    expect((await placed(text('a', 'b'), '@@ -1,2 +1,2 @@', ' a', '-b', '+B')).repairs).to.eql([])
  })

  for (const [what, diff] of Object.entries({
    'nothing at all': '',
    'prose alone': 'I could not find the bug.\n',
    'a header with no hunk': HEADER,
    'a hunk with no change': `${HEADER}@@ -1 +1 @@\n a\n`,
    'a hunk with no file': '@@ -1 +1 @@\n-a\n+b\n',
    'a binary patch': 'diff --git a/f b/f\nindex 1..2 100644\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n',
    'a note that binary files differ': 'diff --git a/f b/f\nBinary files a/f and b/f differ\n',
    'a hunk that adds a NUL': `${HEADER}@@ -1 +1 @@\n-a\n+\0\n`,
    'an unclosed SEARCH block': 'f\n<<<<<<< SEARCH\na\n=======\nb\n',
  })) {
    it(`refuses ${what}`, async () => {
      gate.project.write({f: 'a\n'})
      expect((await refusalOf(planned(diff))).code).to.equal('invalid_patch')
    })
  }

  it('names the hunk that does not fit, and quotes the nearest real text', async () => {
    const rows = ['@@', '-line 2', '+two', '@@', ' line 20', '-line twenty-one', '+21', ' line 22']
    const {code, message} = await refusalOf(placed(numbered(30), ...rows))
    expect(code).to.equal('patch_conflict')
    expect(message)
      .to.include('Hunk 2 of f')
      .and.match(/> +21 \| line 21/)
  })

  it('keeps CRLF under an LF diff', async () => {
    const result = await placed('a\r\nb\r\n', '@@ -1,2 +1,3 @@', ' a', '-b', '+B', '+C')
    expect(result).to.deep.include({text: 'a\r\nB\r\nC\r\n', repairs: ['line-endings']})
  })

  it('edits the first line behind a byte-order mark, in UTF-8 and UTF-16', async () => {
    for (const encoding of ['utf8', 'utf16le'] as const) {
      const {bytes} = await placed(Buffer.from('\ufeffé\r\nb\r\n', encoding), '@@ -1,2 +1,2 @@', '-é', '+ü', ' b')
      expect(bytes).to.eql(Buffer.from('\ufeffü\r\nb\r\n', encoding))
    }
  })

  it('keeps a byte that is not UTF-8, and a missing final newline', async () => {
    const {bytes} = await placed(Buffer.from('a\nb\ncaf\xe9', 'latin1'), '@@', '-a', '+A', ' b')
    expect(bytes).to.eql(Buffer.from('A\nb\ncaf\xe9', 'latin1'))
  })

  it('keeps tabs where the diff has spaces, but only if the place is unique', async () => {
    const rows = ['@@ -1,2 +1,3 @@', ' if (x) {', '     go()', '+    stop()']
    const block = text('if (x) {', '\tgo()', '}')
    expect((await placed(block, ...rows)).text).to.equal(text('if (x) {', '\tgo()', '\tstop()', '}'))
    expect((await refusalOf(placed(block + block, ...rows))).message).to.include('line 1 and line 4')
  })

  it('learns from one hunk how to indent another whose old lines are not indented', async () => {
    const file = text('/**', ' */', 'top()', 'if (x) {', '\tgo()', '}')
    const rows = ['@@', '  */', '-top()', '+if (y)', '+    top()', '@@', '-    go()', '+    stop()']
    expect((await placed(file, ...rows)).text).to.equal(
      text('/**', ' */', 'if (y)', '\ttop()', 'if (x) {', '\tstop()', '}'),
    )
  })

  it('refuses added lines that could be meant at two depths', async () => {
    const {message} = await refusalOf(placed(text('a', '    b'), '@@', '   b', '+c'))
    expect(message).to.include("its indentation is not the file's")
  })

  it('lists both places when the line numbers fit neither, and believes them when they fit one', async () => {
    const file = text('x', 'y', '1', '2', 'x', 'y')
    expect((await refusalOf(placed(file, '@@ -3,2 +3,2 @@', ' x', '-y', '+Y'))).message).to.include('line 1 and line 5')
    expect((await placed(file, '@@ -5,2 +5,2 @@', ' x', '-y', '+Y')).text).to.equal(text('x', 'y', '1', '2', 'x', 'Y'))
  })

  it('says so when a diff has been applied already', async () => {
    expect((await refusalOf(placed(text('a', 'B'), '@@', ' a', '-b', '+B'))).message).to.include('applied already')
    expect((await refusalOf(placed(text('a', 'b'), '@@', ' a', '+b'))).message).to.include('applied already')
  })

  it('takes SEARCH/REPLACE blocks and "Begin Patch" sections', async () => {
    for (const diff of [
      text('**f**', '```', '<<<<<<< SEARCH', 'b', '=======', 'B', '>>>>>>> REPLACE', '```'),
      text('*** Begin Patch', '*** Update File: f', '@@', ' a', '-b', '+B', '*** End Patch'),
    ]) {
      expect((await gate.placed('f', text('a', 'b'), diff)).text).to.equal(text('a', 'B'))
    }
  })

  it('neither overwrites a file as if it were new, nor deletes lines that the diff lacks', async () => {
    gate.project.write({f: text('a', 'b')})
    expect((await refusalOf(planned(diffOf('f', undefined, 'new\n')))).message).to.include('already exists')
    expect((await refusalOf(planned(diffOf('f', 'a\n', undefined)))).message).to.include('lines that the diff lacks')
  })

  it('refuses a diff past its limits', async () => {
    const many = Array.from({length: 5001}, (_, index) => `--- /dev/null\n+++ b/${index}\n@@\n+x\n`).join('')
    for (const diff of [many, 'x'.repeat(16 * 2 ** 20 + 1), '\n'.repeat(1_000_001)]) {
      expect((await refusalOf(planned(diff))).code).to.equal('limit_exceeded')
    }
  })

  it('makes an edit only where its old text is unique, and overwrites only a file that was read', async () => {
    gate.project.write({f: 'x = 1\r\ny = 1\r\n'})
    const edit = {kind: 'edit', path: 'f', old: '1', new: '2'} as const
    expect((await refusalOf(gate.plan(edit))).message).to.include('line 1 and line 2')
    expect(String((await gate.plan({...edit, all: true})).changes[0].after!.bytes)).to.equal('x = 2\r\ny = 2\r\n')
    expect((await refusalOf(gate.plan({kind: 'write', path: 'f', content: 'z\n'}))).code).to.equal('stale')
  })
})

import {linkSync} from 'node:fs'
import {expect} from 'chai'
import {SourceProject} from '../../../test/support/source-project.ts'
import {inProcess} from './in-process.ts'
import {apply, diffOf, refusalOf, text} from './support.ts'

describe("text that only looks like the file's", () => {
  let gate: Awaited<ReturnType<typeof inProcess>>
  before(async () => (gate = await inProcess()))
  const fileWith = (words: string) => text('first()', `  show(${words}, 1)`, 'last()')

  for (const [inFile, quoted, said] of [
    ['a\u00a0b', 'a b', 'At column 9 the file has U+00A0 (no-break space), not U+0020 (space).'],
    ['a b', 'a\u00a0b', 'U+0020 (space), not U+00A0 (no-break space)'],
    ['\u201chi\u201d', '"hi"', 'At column 11 the file has U+201D (curly quote), not U+0022 (straight quote).'],
    ['a\u200bb', 'ab', 'At column 9 the file has U+200B (zero-width space), not nothing.'],
    ['ab', 'a\u202eb', 'nothing, not U+202E (invisible)'],
    ['a\u2013b', 'a-b', 'U+2013 (dash), not U+002D (hyphen)'],
    ['p\u0430ss', 'pass', 'U+0430 (Cyrillic), not U+0061'],
    ['cafe\u0301', 'caf\u00e9', 'U+0065 U+0301 (combining mark), not U+00E9'],
    ['a\tb', 'a b', 'U+0009 (tab), not U+0020 (space)'],
    ['a\uff1bb', 'a;b', 'U+FF1B, not U+003B'],
  ]) {
    it(`is refused with: ${said}`, async () => {
      gate.project.write({f: fileWith(inFile)})
      for (const proposal of [
        {kind: 'diff', diff: diffOf('f', fileWith(quoted), fileWith('x'))},
        {kind: 'diff', diff: text('f', '<<<<<<< SEARCH', `show(${quoted}, 1)`, '=======', 'x', '>>>>>>> REPLACE')},
        {kind: 'edit', path: 'f', old: `(${quoted},`, new: '(x,'},
        {kind: 'edit', path: 'f', old: `st()\n  show(${quoted}`, new: 'x'},
      ] as const) {
        expect((await refusalOf(gate.plan(proposal))).message)
          .to.include('Line 2 only looks the same')
          .and.include(said)
      }
    })
  }

  it('is not claimed of lines that plainly differ', async () => {
    const {message} = await refusalOf(gate.placed('f', fileWith('é'), diffOf('f', fileWith('e'), fileWith('x'))))
    expect(message).not.to.include('looks the same')
  })

  it('does not bring no-break spaces into a file as indentation', async () => {
    const diff = text('--- a/f', '+++ b/f', '@@', '-\u00a0\u00a0show(a, 1)', '+\u00a0\u00a0show(b, 1)')
    expect((await refusalOf(gate.placed('f', fileWith('a'), diff))).message).to.include('U+00A0')
  })
})

describe('a change to a file that has another name', () => {
  it('says before the approval that it breaks the link, and leaves the other name as it was', async () => {
    const project = new SourceProject({f: 'a\n', g: 'a\n'})
    linkSync(project.path('f'), project.path('twin'))
    const diff = diffOf('f', 'a\n', 'b\n') + diffOf('g', 'a\n', 'b\n')
    expect((await project.run(['patch', 'apply', '-', '--dry-run'], {input: diff})).stderr).to.include(
      'f: the change breaks a hard link',
    )
    const {result} = await apply(project, diff)
    expect(result.repairs.map(({kind, path}) => [kind, path])).to.eql([['hard-link', 'f']])
    expect([project.read('f'), project.read('twin')]).to.eql(['b\n', 'a\n'])
  })

  it("says so of a rule's fix too", async () => {
    const project = new SourceProject({'a.py': 'import yaml\nyaml.load(text)\n'})
    linkSync(project.path('a.py'), project.path('twin'))
    expect((await project.run(['patch', 'fix', '--yes'])).stderr).to.include('a.py: the change breaks a hard link')
  })
})

import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {reportOf} from '@terminal221b/contracts'
import type {UserRule} from '@terminal221b/contracts/config/security'
import {windowedSearch} from '@terminal221b/kit/custom-secret-rules'
import {expect} from 'chai'
import fc from 'fast-check'
import {compileUserRules} from '../../src/user-rules/compile.ts'
import type {TimeBudget} from '../../src/user-rules/limits.ts'
import {scanWithUserRules} from '../../src/user-rules/scan.ts'

const rule = (fields: Partial<UserRule>): UserRule => ({id: 'mine', message: 'Mine', ...fields})
const regex = (source: string) => rule({regex: source, keyword: 'key'})
const failureOf = (work: Promise<unknown>) => work.then(() => expect.fail('It was accepted.'), reportOf)

async function scan(name: string, text: string, rules: UserRule[], budget?: TimeBudget) {
  const root = mkdtempSync(join(tmpdir(), 'user-rules-'))
  try {
    writeFileSync(join(root, name), text)
    const request = {root, files: [name], signal: new AbortController().signal, progress() {}}
    return (await scanWithUserRules(request, rules, budget)).findings
  } finally {
    rmSync(root, {recursive: true})
  }
}

describe("a user's rule", () => {
  const REFUSED: [string, UserRule[]][] = [
    ['either a regex or a pattern', [rule({})]],
    ['either a regex or a pattern', [rule({regex: 'a', pattern: 'a'})]],
    ['no keyword', [rule({regex: 'a'})]],
    ['cannot be used', [regex('key(')]],
    ['cannot be used', [regex('(k)\\1')]],
    ['matches empty text', [regex('k*')]],
    ['repeats too much', [regex('[a-z]{1000}'.repeat(6))]],
    ['no language', [rule({pattern: 'a()'})]],
    ['no language', [rule({pattern: 'a()', language: 'solidity'})]],
    ['not valid python', [rule({pattern: 'run(]', language: 'python'})]],
    ['not a single piece', [rule({pattern: 'a(); b()', language: 'javascript'})]],
    ['id of a built-in rule', [{...regex('key'), id: 'py-eval'}]],
    ['defined twice', [regex('key'), regex('keys')]],
  ]
  for (const [problem, rules] of REFUSED) {
    it(`is refused: ${problem}`, async () => {
      const {code, message, suggestions} = await failureOf(compileUserRules(rules))
      expect(code).to.equal('invalid_config')
      expect(message).to.include(rules[0]!.id).and.include(problem)
      expect(suggestions).to.have.length(1)
    })
  }

  for (const [language, name, pattern, text] of [
    ['javascript', 'a.tsx', 'old.run($$$A)', '// old.run(1)\nconst a = <b>{old.run(1, 2)}</b>'],
    ['python', 'a.py', 'old.run($$$A)', '# old.run(1)\nold.run(1, 2)'],
    ['go', 'a.go', 'old.Run($A)', '// old.Run(1)\nfunc f() { old.Run(1) }'],
    ['rust', 'a.rs', '$A.unwrap()', '// a.unwrap()\nfn f() { a.unwrap(); }'],
    ['java', 'A.java', 'old.run($$$A)', '// old.run(1)\nclass A { void f() { old.run(1); } }'],
    ['shell', 'a.sh', 'rm -rf $A', '# rm -rf a\nrm -rf build'],
  ] as const) {
    it(`matches a pattern in ${language}, outside comments`, async () => {
      expect((await scan(name, text, [rule({language, pattern})])).map(({line}) => line)).to.deep.equal([2])
    })
  }

  it('is named when it uses up the time or the findings', async () => {
    const budget = {baseMs: 1e6, msPerMegabyte: 0, findings: 100}
    const stopped = async (limit: object) =>
      (await failureOf(scan('a', 'key\n'.repeat(9), [regex('key')], {...budget, ...limit}))).message
    expect(await stopped({baseMs: 0})).to.match(/mine.*takes too long/)
    expect(await stopped({findings: 8})).to.match(/mine.*past 8/)
  })

  it('finds on long lines what a search of the whole text finds', () => {
    const search = windowedSearch('key_[0-9]{1,30}', 'key_')
    const piece = fc.oneof(
      fc.nat(700).map((length) => ' '.repeat(length)),
      fc.nat(30).map((length) => `key_${'7'.repeat(length)}`),
      fc.constant('\n'),
    )
    fc.assert(
      fc.property(fc.array(piece, {maxLength: 60, size: 'max'}), (pieces) => {
        const text = pieces.join('')
        const whole = [...text.matchAll(/key_[0-9]{1,30}/g)].map(({index, 0: found}) => [index, index + found.length])
        expect([...search(text)].flat().map(({start, end}) => [start, end])).to.deep.equal(whole)
      }),
      {seed: 221, numRuns: 200},
    )
  })
})

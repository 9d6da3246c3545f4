import {symlinkSync} from 'node:fs'
import {pathToFileURL} from 'node:url'
import {expect} from 'chai'
import {parseFingerprints} from '../src/fix/fingerprint-list.ts'
import {reportedFindings} from '../src/fix/sarif/findings.ts'
import {readSarif} from '../src/fix/sarif/read.ts'
import {findDuplicates} from '../src/fix/duplicates.ts'
import type {Finding} from '../../../src/contracts/src/generated/records/finding.ts'
import {SourceProject} from '../../../test/support/source-project.ts'
import {fakeSecret} from '../../../test/support/fake-secrets.ts'
import {checkAgainst} from '../../../test/support/schemas.ts'
import {inProcess} from './in-process.ts'
import {at, flow, resultAt, sarifOf} from './sarif-support.ts'
import {numbered, text} from './support.ts'
import fc from 'fast-check'

const FILES = {
  'src/a b.js': numbered(9),
  'src/100%25.js': numbered(9),
  'index.js': numbered(9),
  'svc/main.go': numbered(9),
}

async function reader(project = new SourceProject(FILES)) {
  const {context} = await inProcess(project)
  const warnings: string[] = []
  const quiet = {...context, terminal: {...context.terminal, warn: (line: string) => warnings.push(line), note() {}}}
  const foreign = (document: unknown) =>
    reportedFindings([{name: 'x.sarif', runs: readSarif(document, 'x.sarif')}], quiet)
  const findings = async (results: unknown[], run = {}) =>
    (await foreign(sarifOf(results, run))).map(({finding}) => finding)
  const pathsOf = async (uris: string[], run = {}) =>
    (
      await findings(
        uris.map((uri, index) => resultAt(at(uri, index + 1))),
        run,
      )
    ).map(({path}) => path)
  return {project, context, warnings, foreign, findings, pathsOf}
}

describe('reading SARIF', () => {
  it("reads CodeQL's rule from its query pack, its file from the artifacts, and its flow as a trace", async () => {
    const rule = {
      id: 'js/sql-injection',
      shortDescription: {text: 'A query is built from user input'},
      properties: {tags: ['external/cwe/cwe-089', 'external/cwe/cwe-943'], 'security-severity': '8.8'},
    }
    const result = {
      rule: {index: 0, toolComponent: {index: 1}},
      message: {text: 'Unused'},
      locations: [
        {physicalLocation: {artifactLocation: {index: 0}, region: {startLine: 3, startColumn: 2, endColumn: 5}}},
      ],
      ...flow(at('src/a%20b.js', 1), at('src/a%20b.js', 1), at('file:///usr/lib/x.js', 4), at('index.js', 3)),
    }
    const tool = {driver: {name: 'CodeQL', rules: []}, extensions: [{name: 'codeql/javascript-all'}, {rules: [rule]}]}
    const [{fingerprint, ...finding}, twice] = await (
      await reader()
    ).findings([result, result], {tool, artifacts: [{location: {uri: 'index.js'}}]})
    expect([fingerprint.length, twice]).to.eql([18, undefined])
    expect(finding).to.eql({
      ...{rule: rule.id, kind: 'code', severity: 'high', message: rule.shortDescription.text, cwe: 'CWE-89'},
      ...{path: 'index.js', line: 3, endLine: 3, column: 2, endColumn: 5, scanner: 'sarif', fixable: false},
      trace: [
        {path: 'src/a b.js', line: 1},
        {path: 'index.js', line: 3},
      ],
    })
  })

  it('finds the weakness wherever a tool puts it', async () => {
    const {findings} = await reader()
    for (const rule of [
      {relationships: [{target: {id: '78', toolComponent: {name: 'CWE'}}}]},
      {relationships: [{target: {index: 0, toolComponent: {index: 0}}}]},
      {properties: {tags: ['CWE-78: Improper Neutralization']}},
      {properties: {cwe: ['CWE-78']}},
      {properties: {cweId: 78}},
    ]) {
      const run = {
        tool: {driver: {rules: [{id: 'other'}, {id: 'r', ...rule}]}},
        taxonomies: [{name: 'CWE', taxa: [{id: '78'}]}],
      }
      const [{cwe}] = await findings([{ruleId: 'r', ruleIndex: 0, locations: [at('index.js', 1)]}], run)
      expect(cwe, JSON.stringify(rule)).to.equal('CWE-78')
    }
  })

  it('finds files however their paths are written, and wherever the report was made', async () => {
    const {project, pathsOf} = await reader()
    for (const start of [
      '',
      './',
      `${project.root}/`,
      `${pathToFileURL(project.root)}/`,
      'file:///home/runner/work/app/app/',
      'file:/ci/',
      'file:///D:/a/app/',
      'D:\\a\\app\\',
    ]) {
      const uris = ['src/a%20b.js', 'src/a b.js', 'src/100%25.js', 'index.js'].map((uri) => start + uri)
      expect(await pathsOf(uris), start).to.eql(['src/a b.js', 'src/a b.js', 'src/100%25.js', 'index.js'])
    }
    const originalUriBaseIds = {'%SRCROOT%': {uri: 'src/', uriBaseId: 'TOP'}, TOP: {uri: 'file:///build/'}}
    expect(await pathsOf(['a%20b.js'], {originalUriBaseIds})).to.eql(['src/a b.js'])
    expect(await pathsOf(['main.go'])).to.eql(['svc/main.go'])
    expect(await pathsOf([`${project.root.split('/').at(-1)}/index.js`])).to.eql(['index.js'])
  })

  it("takes no other file for one of the workspace's, and says what it left out", async () => {
    const {project, pathsOf, warnings} = await reader(
      new SourceProject({...FILES, '.gitignore': 'out/\n', 'out/x.js': 'x\n'}),
    )
    symlinkSync(project.path('index.js'), project.path('link.js'))
    for (const uri of [
      '../index.js',
      'gone/index.js',
      '/ci/node_modules/x/index.js',
      'https://example.com/index.js',
      'link.js',
      'out/x.js',
    ]) {
      expect(await pathsOf([uri]), uri).to.eql([])
      expect(warnings.pop()).to.include('left out 1 result not in a file').and.include(uri)
    }
    expect(await pathsOf(['/ci/app/src/a b.js', '/ci/app/svc/main.go', '/opt/tool/index.js'])).to.have.length(2)
  })

  it('passes over what is suppressed, passed or no longer there, in every run', async () => {
    const {foreign, warnings} = await reader()
    const results = [
      {suppressions: [{kind: 'inSource'}]},
      {kind: 'pass'},
      {baselineState: 'absent'},
      {locations: []},
      {suppressions: []},
      {suppressions: [{kind: 'external', status: 'rejected'}]},
    ].map((more, index) => resultAt(at('index.js', index + 1), 89, more))
    const runs = results.flatMap((result) => sarifOf([result]).runs)
    expect((await foreign({runs})).map(({finding}) => finding.line)).to.eql([5, 6])
    expect(warnings.join()).to.include('1 result suppressed').and.include('1 result with no place')
  })

  it('follows lines that have moved, with the same fingerprint, and drops code that is gone', async () => {
    const {project, findings, warnings} = await reader(new SourceProject({f: 'a\nb\nc\n'}))
    const results = [
      resultAt(at('f', 2, {snippet: {text: '  b\n'}}), 78),
      resultAt(at('f', 1), 89, {partialFingerprints: {primaryLocationLineHash: '52668e89249e7477:1'}}),
    ]
    const before = await findings(results)
    project.write({f: 'new\r\nnew\r\n  a\r\nb\r\nc\r\n'})
    const after = await findings([...results, resultAt(at('f', 1, {snippet: {text: 'gone'}})), resultAt(at('f', 6))])
    expect(after.map(({line}) => line)).to.eql([4, 3])
    expect(after.map(({fingerprint}) => fingerprint)).to.eql(before.map(({fingerprint}) => fingerprint))
    expect(warnings.join()).to.include('2 results about code that has changed')
  })

  it('believes the context over a snippet of the wrong line, as Bandit writes for a long call', async () => {
    const {physicalLocation} = at('index.js', 2, {snippet: {text: 'line 5\n'}})
    const contextRegion = {startLine: 3, snippet: {text: 'line 3\nline 4\nline 5\n'}}
    const [{line}] = await (
      await reader()
    ).findings([resultAt({physicalLocation: {...physicalLocation, contextRegion}})])
    expect(line).to.equal(2)
  })

  it('makes one line of a message, without the source or a secret', async () => {
    const [token, password] = [fakeSecret('github-personal-token'), ['sword', 'fish'].join('')]
    const {findings} = await reader(new SourceProject({f: `login("${password}")\n`}))
    for (const [message, cwe, title] of [
      ['Reads a [value](1).\nMore.', 89, 'Reads a value'],
      ["Bad call: 'x + y'\x1b[2J", 89, 'Bad call: … [2J'],
      [`Sends ${password} in the clear`, 319, 'Sends … in the clear'],
      ['Found hunter2', 259, 'A secret is written in the source'],
    ] as const) {
      expect((await findings([resultAt(at('f', 1), cwe, {message: {text: message}})]))[0].message).to.equal(title)
    }
    const leaky = resultAt(at('f', 1), 89, {ruleId: token, message: {text: `Uses ${token}`}})
    expect(JSON.stringify(await findings([leaky]))).not.to.include(token)
  })

  it('gives valid findings whatever a field holds', async () => {
    const {foreign} = await reader()
    const tool = {
      driver: {name: 'x', rules: [{id: 'rule-89', properties: {tags: ['a'], cwe: 1}, shortDescription: {text: 'a'}}]},
    }
    const region = {endLine: 3, startColumn: 1, endColumn: 4, snippet: {text: 'line 2'}}
    const sample = JSON.stringify(
      sarifOf(
        [resultAt(at('index.js', 2, region), 89, {level: 'error', ...flow(at('index.js', 1), at('index.js', 2))})],
        {tool},
      ).runs,
    )
    const odd = fc.constantFrom(null, -1, 0, 1.5, 1e15, '', 'constructor', [], [null], {}, {toString: 1}, true)
    const property = fc.asyncProperty(fc.nat(50), odd, async (index, value) => {
      let seen = 0
      const runs = JSON.parse(sample, (key, old) => (key !== '' && seen++ === index ? value : old))
      for (const {finding} of await foreign({runs})) checkAgainst('records/finding.json', finding)
    })
    await fc.assert(property, {seed: 221, numRuns: 300})
  })

  it('refuses what is not SARIF 2.1', () => {
    for (const document of [null, [], {results: []}, {version: '1.0.0', runs: []}]) {
      expect(() => readSarif(document, 'x')).to.throw(/not SARIF|another version/)
    }
  })
})

describe("matching a tool's result to our finding", () => {
  const source = text(
    'name = ask()',
    'q = "a" + name',
    'q += "b"',
    'run(q); run(other)',
    'q = "c"',
    'run(q)',
    'wrap(name)',
  )
  const ours = (fingerprint: string, line: number, more = {}) =>
    ({rule: 'ours', kind: 'code', cwe: 'CWE-78', path: 'f', line, fingerprint, ...more}) as Finding
  const OURS = [
    ours('left', 4, {column: 1, endColumn: 7}),
    ours('right', 4, {column: 9, endColumn: 19, trace: [{path: 'g', line: 2}]}),
    ours('later', 6),
    ours('call', 7),
  ]
  for (const [what, result, duplicates] of [
    ['an argument, under a related weakness', resultAt(at('f', 4, {startColumn: 13, endColumn: 18}), 88), ['right']],
    ['a step of our trace in another file', resultAt(at('g', 2), 77), ['right']],
    [
      'a wrapper that its flow reaches through our call',
      resultAt(at('g', 5), 78, flow(at('f', 1), at('f', 7), at('g', 5))),
      ['call'],
    ],
    ['a variable, until it is replaced', resultAt(at('f', 5), 78), ['later']],
    ['a rule that names its weakness in words', resultAt(at('f', 6), 0, {ruleId: 'my.command-injection'}), ['later']],
    ['another weakness on the same line', resultAt(at('f', 6), 89), []],
    ['another sink of the same source', resultAt(at('g', 7), 78, flow(at('g', 2), at('g', 7))), []],
  ] as const) {
    it(`gives ${duplicates.join() || 'nothing'} for ${what}`, async () => {
      const {foreign, context} = await reader(new SourceProject({f: source, g: numbered(9)}))
      const found = await findDuplicates(await foreign(sarifOf([result])), OURS, context)
      expect([...found.values()].flat().map(({fingerprint}) => fingerprint)).to.eql(duplicates)
    })
  }
})

describe('a list of fingerprints', () => {
  const [a, b] = ['0123456789abcdef-1', '1234']
  const parse = (list: string | Buffer) => parseFingerprints(Buffer.from(list), 'list')

  it('is read from lines, from a scan and from what jq prints', () => {
    const findings = [a, b].map((fingerprint) => ({fingerprint, message: 'a "}" \\'}))
    for (const list of [
      `${a}\r\n\r\n# why\r\n${b}`,
      Buffer.from(`\ufeff${a}\n${b}\n`, 'utf16le'),
      JSON.stringify({findings, suppressed: [{finding: {fingerprint: 'ff'}}]}),
      JSON.stringify([a, b]),
      `"${a}"\n"${b}"\n`,
      findings.map((finding) => JSON.stringify(finding, undefined, 2)).join('\n'),
    ]) {
      expect(parse(list)).to.eql([a, b])
    }
    for (const list of ['', '\n', '[]', '{"findings": []}']) expect(parse(list)).to.eql([])
  })

  it('is refused if it holds anything else, which is not quoted', () => {
    for (const list of ['null', `${a}\nKEY=private`, '{"error": {}}', '[1]', `["${a}"`, `"${a}" private`]) {
      expect(() => parse(list), list).to.throw(/^list(?!.*private)/)
    }
  })
})

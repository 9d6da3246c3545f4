import {mkdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {digestOf} from '@terminal221b/kit/digest'
import {jsonText} from '@terminal221b/kit/json'
import {expect} from 'chai'
import {scratchFolder} from '../../../test/support/cli.ts'
import {linkProblems} from '../src/bundle/links.ts'
import {isSafeName, pathFlaw} from '../src/bundle/names.ts'
import {parseBundle} from '../src/bundle/parse.ts'
import {sourceChecker} from '../src/bundle/sources.ts'
import {templateBundle} from '../src/bundle/template.ts'
import {baseline, type Edit, failureOf, type Loose, NOW, VECTORS} from './support.ts'

const ASSET = 'https://library.example.invalid/loans/renewals'

describe('parsing a bundle', () => {
  it("writes another implementation's file back byte for byte", () => {
    expect(jsonText(baseline())).to.equal(readFileSync(join(VECTORS, 'baseline.json'), 'utf8'))
  })

  it('puts the arrays in order, and each record in the form that is signed', () => {
    const reversed = Object.fromEntries(Object.entries(baseline()).reverse())
    expect(Object.keys(parseBundle(reversed, 'x'))).to.deep.equal(Object.keys(baseline()))
    const bundle = baseline((b) => {
      b.cases[0].asset = {status: 'exact', canonical: ASSET}
      b.cases[0].objective = '  kept as written '
      b.confirmations[0].asset = 'https://LIBRARY.example.invalid:443/loans/x/../renewals//'
      b.confirmations[0].attestation.signedAt = '2027-03-15T10:00:00.999Z'
      delete b.tasks[0].writablePaths
    })
    expect(bundle.cases[0]).to.include({objective: '  kept as written '}).and.not.have.property('asset')
    expect(bundle.confirmations).to.deep.equal(baseline().confirmations)
    expect(bundle.tasks[0].writablePaths).to.deep.equal([])
  })

  it('does not compare the wording of an ambiguous identity', () => {
    const asset = {status: 'ambiguous', reason: 'in other words'}
    expect(baseline((b) => Object.assign(b.cases[0], {assetOriginal: 'the app', asset})).cases).to.have.length(1)
  })

  const refusals: [Edit, string][] = [
    [(b) => (b.version = 2), 'version must be 1'],
    [(b) => delete b.outcomes, 'outcomes is missing'],
    [(b) => (b.evidense = []), 'evidense is not a known field (did you mean evidence?)'],
    [(b) => (b.cases = {}), 'cases must be array'],
    [(b) => b.cases.push(7), 'cases[1]: the record must be object'],
    [
      (b) => (b.cases[0].objectve = 'x'),
      'cases[0], case "lead-renewals": objectve is not a known field (did you mean objective?)',
    ],
    [(b) => (b.cases[0].state = 'open'), 'state must be one of: intake, research, awaiting_owner, closed'],
    [(b) => delete b.sources[1].retention, 'source "capture-1": retention is missing (one of: transient,'],
    [(b) => (b.cases[0].objective = ' \n'), 'objective must not be blank'],
    [(b) => (b.sources[0].owner = null), 'owner must be string, not null'],
    [(b) => (b.sources[0].owner = ''), 'owner must not be blank'],
    [(b) => (b.cases[0].createdAt = '2027-03-06T10:00:00.000Z'), 'createdAt must be a UTC time'],
    [(b) => (b.cases[0].createdAt = '2027-03-06T10:00:00+00:00'), 'createdAt must be a UTC time'],
    [(b) => (b.cases[0].createdAt = '2027-13-06T10:00:00Z'), 'createdAt is not a real date'],
    [
      (b) => (b.sources[0].contentDigest = `sha256:${'A'.repeat(64)}`),
      'contentDigest must be sha256: and 64 lowercase',
    ],
    [(b) => (b.cases[0].asset = {status: 'exact', canonical: `${ASSET}/x`}), 'asset is not the identity'],
    [(b) => (b.cases[0].asset = {status: 'exact', canonical: ASSET, reason: 'x'}), 'asset is not the identity'],
    [(b) => (b.evidence[0].verification = 'unverified'), 'a fact cannot be unverified'],
    [(b) => (b.outcomes[0].disposition = 'paid'), 'needs receiptReference'],
    [(b) => (b.outcomes[0].actualCostUsd.amount = 0), 'actualCostUsd.amount must be > 0'],
    [(b) => (b.outcomes[0].actualCostUsd.amount = JSON.parse('1e999')), 'actualCostUsd.amount must be'],
    [(b) => (b.approvals[0].decidedBy = 'model'), 'decidedBy must be "human"'],
    [(b) => (b.approvals[0].attestation.signature = 'abc==='), 'attestation.signature must be base64'],
    [(b) => (b.confirmations[0].asset = `${ASSET}/*`), 'asset must be one exact URL'],
    [(b) => (b.tasks[0].capability = 'sign_transfer'), 'sign_transfer is never allowed'],
    [(b) => (b.tasks[0].capability = 'draft'), 'with writablePaths, capability must be'],
    [(b) => b.tasks[0].writablePaths.push('../x'), 'writablePaths[1] has the segment ".."'],
    [(b) => (b.scope[0].outOfscope = []), 'scope[0]: outOfscope is not a known field (did you mean outOfScope?)'],
    [(b) => (b.tasks[0].readRefs = ['a', ...Array(500_000).fill(0)]), 'readRefs[1] must be string'],
    [(b) => (b.evidence = Array(200_000).fill({})), 'and more'],
  ]
  for (const [edit, message] of refusals) {
    it(`refuses with: ${message}`, async () => expect(await failureOf(() => baseline(edit))).to.include(message))
  }

  it('holds paths and names to their rules', () => {
    const paths = [
      '/a',
      'a\\b',
      'a"b',
      'a/../b',
      '.git/x',
      'a/.SSH/x',
      'Secrets',
      'credentials/x',
      'a/.env.local',
      'x.PEM',
      'x.pfx',
    ]
    expect(paths.filter((path) => !pathFlaw(path))).to.deep.equal([])
    expect(['a/b.md', '.github/x', 'secrets.md', 'a..b', 'keys/x.keys'].filter(pathFlaw)).to.deep.equal([])
    expect(['', '.a', '-a', 'a..b', 'a/b', 'é', 'a\n', 'a'.repeat(121), 'A-1_b.c'].filter(isSafeName)).to.deep.equal([
      'A-1_b.c',
    ])
  })
})

describe('link checks', () => {
  it('pass on the vector and on the template', () => {
    expect([baseline(), parseBundle(templateBundle(NOW), 'x')].flatMap((bundle) => linkProblems(bundle))).to.deep.equal(
      [],
    )
  })

  it("are all collected, in the format's order", () => {
    const bundle = baseline((b) => {
      b.outcomes[0].outcomeId = 'capture-1'
      b.sources.push({...b.sources[0], sourceId: 'terms-2', contentDigest: digestOf('other')})
      b.scope = []
      b.cases[0].policySnapshotId = b.programs[0].policySnapshotId = 'capture-1'
      b.confirmations[0].caseId = b.evidence[0].sourceId = b.approvals[0].taskId = b.outcomes[0].caseId = 'gone'
      b.duplicateSearches[0].matchedCaseIds = b.tasks[0].readRefs = ['how-bad']
      b.assessments[0].refId = 'terms-march'
    })
    expect(linkProblems(bundle).map((problem) => problem.replace(/ ".*?": (\w+).*/, ' $1'))).to.deep.equal([
      'outcome its',
      'source source',
      'case programId',
      'case policySnapshotId',
      'program policySnapshotId',
      'confirmation caseId',
      'duplicate search matchedCaseIds',
      'assessment refId',
      'evidence sourceId',
      'task readRefs',
      'approval taskId',
      'outcome caseId',
    ])
  })

  it('let each factor cite only what it may', () => {
    const accepted = (factor: string) =>
      ['harbour-library', 'looked-around', 'capture-1', 'seen-renewal', 'write-up'].filter(
        (refId) => linkProblems(baseline((b) => Object.assign(b.assessments[0], {factor, refId}))).length === 0,
      )
    expect(accepted('reward_fit')).to.deep.equal(['harbour-library'])
    expect(accepted('novelty')).to.deep.equal(['looked-around'])
    expect(accepted('effort')).to.deep.equal(['harbour-library', 'looked-around', 'capture-1', 'seen-renewal'])
  })
})

describe('checking a source', () => {
  it('reads only regular files, under the base directory or named by a file URL', () => {
    const outer = scratchFolder()
    const base = join(outer, 'base')
    mkdirSync(join(base, 'folder'), {recursive: true})
    for (const file of ['base/a b.txt', 'base/..dots', 'outside.txt']) writeFileSync(join(outer, file), 'bytes')
    writeFileSync(join(base, 'other.txt'), 'changed')
    symlinkSync('../outside.txt', join(base, 'link'))
    const expected = {
      'local://a b.txt': 'verified',
      'local://..dots': 'verified',
      [`file://${base}/a%20b.txt`]: 'verified',
      [`file://localhost${outer}/outside.txt`]: 'verified',
      'local://other.txt': 'mismatch',
      'local://': 'missing',
      'local://gone': 'missing',
      'local://folder': 'missing',
      'local://link': 'missing',
      'local://a\0b': 'missing',
      'local://../outside.txt': 'missing',
      [`local://${base}/a b.txt`]: 'missing',
      [`file://host.invalid${outer}/outside.txt`]: 'unverifiable-here',
      'https://library.example.invalid/x': 'unverifiable-here',
      'a b.txt': 'unverifiable-here',
    }
    const check = sourceChecker(base)
    const statusOf = (uri: string) => check({sourceId: 's', uri, contentDigest: digestOf('bytes')} as Loose).status
    expect(Object.fromEntries(Object.keys(expected).map((uri) => [uri, statusOf(uri)]))).to.deep.equal(expected)
  })
})

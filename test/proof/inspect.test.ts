import {existsSync, readFileSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {runChecks} from '../../plugins/case/src/inspect/checks.ts'
import {Project, ROOT} from '../support/cli.ts'
import {modelServer, toolCall} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {foreignCall, journalOf, STARTED} from './support.ts'

const EXAMPLE = join(ROOT, 'fixtures/session/session.json')
const FIXTURE = {...JSON.parse(readFileSync(EXAMPLE, 'utf8')), workspaceRoot: join(ROOT, 'fixtures/session/workspace')}
const [LOW, HIGH] = FIXTURE.commandReviews
const failing = (fields: object) => runChecks({...FIXTURE, ...fields}).flatMap(({name, passed}) => (passed ? [] : name))
const entry = (text: string, meta?: object) => ({at: '', role: 'user', text, meta})

describe('the checks of a fixture', () => {
  it('matches only the exact path of something that is not a directory', () => {
    const project = new Project({'a/b.txt': '', '.hidden': ''})
    symlinkSync('a', project.path('link'))
    symlinkSync('nowhere', project.path('dangling'))
    const absent = [
      'a',
      'a/',
      './a/b.txt',
      'a/../a/b.txt',
      'a//b.txt',
      'A/b.txt',
      'link/b.txt',
      'a/b.txt/c',
      '',
      project.path('.hidden'),
    ]
    const expectedPaths = ['a/b.txt', '.hidden', 'link', 'dangling', ...absent]
    expect(failing({workspaceRoot: project.root, expectedPaths})).to.deep.equal(
      absent.map((path) => `expected-path:${path}`),
    )
  })

  it('skips the paths without a root, and still checks the reviews', () => {
    const reviews = [
      'high-risk-commands-reviewed',
      'required-commands-approved',
      'approval-metadata-consistent',
      'transcript-captures-review-state',
    ]
    const names = (workspaceRoot: string) => runChecks({...FIXTURE, workspaceRoot}).map(({name}) => name)
    expect(names(`${EXAMPLE}.absent`)).to.deep.equal(['workspace-root-exists', ...reviews])
    expect(names(EXAMPLE)).to.deep.equal(['workspace-root-exists', 'workspace-root-is-directory', ...reviews])
  })

  it('holds risky reviews to approval, and the others to pending', () => {
    const withReview = (fields: object) => {
      const review = {...HIGH, ...fields}
      return failing({
        commandReviews: [review],
        transcript: [entry('', {commandReviewId: review.id, approvalStatus: review.approvalStatus})],
      })
    }
    expect(withReview({approvalStatus: 'rejected'})).to.deep.equal([
      'high-risk-commands-reviewed',
      'required-commands-approved',
    ])
    expect(withReview({risk: 'low', approvalStatus: 'pending'})).to.deep.equal(['required-commands-approved'])
    expect(withReview({requiresApproval: false})).to.deep.equal(['approval-metadata-consistent'])
  })

  it('takes loose words as evidence only where no entry is linked', () => {
    const last = (...transcript: object[]) => runChecks({...FIXTURE, transcript}).at(-1)!
    expect(last(entry('APPROVED by me')))
      .to.include({passed: true})
      .and.property('detail')
      .includes('not tied to a command')
    expect(last(entry('Fine')).passed).to.equal(false)
    expect(last(entry('approved'), entry('', {commandReviewId: ''})).passed).to.equal(false)
    expect(last(entry('approved', {commandReviewId: HIGH.id, approvalStatus: 'pending'})).passed).to.equal(false)
  })
})

describe('inspect', () => {
  it('writes the three files and prints the summary', async () => {
    const project = new Project()
    const {code, stdout, stderr} = await project.run(['inspect', EXAMPLE])
    expect([code, stderr, stdout]).to.deep.equal([0, '', project.read('out/summary.json')])
    expect(Object.keys(JSON.parse(stdout))).to.deep.equal([
      'sessionId',
      'workspaceRoot',
      'objective',
      'checks',
      'commandReviews',
      'transcriptCount',
      'exportArtifacts',
    ])
    expect(project.read('out/transcript.md')).to.include(
      '- 2027-03-15T10:00:00Z [user] Prepare release 1.4.\n  Keep the notes short.\n' +
        '- 2027-03-15T10:01:30Z [user] Go ahead. {"commandReviewId":"push","approvalStatus":"approved"}\n',
    )
    expect(project.read('out/proof-bundle.md'))
      .to.include('- [x] expected-path:NOTES.md')
      .and.not.include('commandReviewId')
  })

  it('warns of an underrated command and exits 2 on a failed check, with no other plugin', async () => {
    const commandReviews = [{...LOW, command: 'git push --force', reason: 'a\\|`b\r\nc', extra: 1}]
    const fixture = JSON.stringify({...FIXTURE, commandReviews, expectedPaths: ['absent']})
    const project = new Project({'f.json': Buffer.from(`\ufeff${fixture}`, 'utf16le')})
    for (const {name} of (await project.json(['plugins'])).result.plugins) {
      if (name !== 'case') await project.run(['plugins', 'disable', name])
    }
    const {code, result, stderr} = await project.json(['inspect', 'f.json', '--summary-only', '--output', 'a/b'])
    expect([code, result]).to.deep.equal([
      2,
      {sessionId: 'example-1', objective: FIXTURE.objective, passedChecks: 6, failedChecks: 1},
    ])
    expect(stderr).to.include('says low risk, but terminal221b rates its command high')
    expect(JSON.parse(project.read('a/b/summary.json')).commandReviews).to.deep.equal(commandReviews)
    expect(project.read('a/b/proof-bundle.md')).to.include('| low | no | pending | a\\\\\\|\\`b<br>c |')
  })

  it('exits 1 and writes nothing for a bad fixture or option', async () => {
    const project = new Project({
      'role.json': JSON.stringify({...FIXTURE, transcript: [entry(''), entry(''), {...entry(''), role: 'bot'}]}),
      'twice.json': JSON.stringify({...FIXTURE, commandReviews: [LOW, LOW]}),
    })
    for (const [args, reason] of [
      [['role.json'], 'transcript[2].role'],
      [['twice.json'], 'commandReviews[1].id'],
      [['absent.json'], 'does not exist'],
      [[EXAMPLE, '--output', '--summary-only'], '--output'],
      [[EXAMPLE, '--output', '--other'], '--output'],
    ] as const) {
      const {code, stderr} = await project.run(['inspect', ...args])
      expect([code, existsSync(project.path('out'))]).to.deep.equal([1, false])
      expect(stderr).to.include(reason)
    }
  })

  it("does not count another agent's command as approved because it was observed", async () => {
    const project = new Project()
    const approval = {kind: 'action.decided', callId: 'git push', decision: 'approved', by: 'prompt', reasons: []}
    const journal = journalOf([STARTED, ...['ls', 'git push --force', 'git push'].map(foreignCall), approval])
    project.write({'journals/made-up.jsonl': journal}, project.state)
    const {code, result, stderr} = await project.json(['inspect', 'made-up'])
    expect([code, stderr.includes('unfinished')]).to.deep.equal([2, true])
    expect(
      result.commandReviews.map(({requiresApproval, approvalStatus}) => [requiresApproval, approvalStatus]),
    ).to.deep.equal([
      [false, 'pending'],
      [true, 'pending'],
      [true, 'approved'],
    ])
  })

  describe('of a session', () => {
    needsPrograms('bwrap')

    it('does not count a command as approved because prompts were off', async () => {
      const project = new Project()
      const server = await modelServer(
        toolCall('write', {path: 'a.txt', content: 'a\n'}),
        toolCall('shell', {command: 'ls'}),
        toolCall('shell', {command: 'echo b > b.txt'}),
        'Done.',
      )
      await project.run(['run', '--approve', 'always', 'Make files'], {env: server.env})
      const {code, result} = await project.json(['inspect', 'last'])
      expect([code, result.objective]).to.deep.equal([2, 'Make files'])
      expect(
        result.commandReviews.map(({requiresApproval, approvalStatus}) => [requiresApproval, approvalStatus]),
      ).to.deep.equal([
        [false, 'pending'],
        [true, 'pending'],
      ])
      expect(result.checks.filter(({passed}) => !passed).map(({name}) => name)).to.deep.equal([
        'required-commands-approved',
      ])
      expect(result.checks[2]).to.include({name: 'expected-path:a.txt', passed: true})
    })
  })
})

import {chmodSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {signRecord} from '../../plugins/case/src/signing/attestation.ts'
import {digestOf} from '../../src/kit/src/private/digest.ts'
import {Project, scratchFolder} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {apiError, modelServer, type Reply, sentText} from '../support/model-server.ts'
import {findProgram, needsPrograms} from '../support/programs.ts'
import {BROKEN, documented, fenced, FIX, FIXED, writeKeys} from './support.ts'

const CONTRACT = JSON.parse(documented('guides/tasks.md', 'The contract', 'json'))
const DIFF = '.terminal221b/tasks/fix-add.diff'
const newFile = (path: string) =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`
const projectWith = (files = {}) =>
  new Project({'src/add.py': BROKEN, 'README.md': 'Unlisted words\n', ...files}).commit()
const leftIn = (project: Project) => readdirSync(project.path('.terminal221b/tasks')).sort()

async function runTask(project: Project, fields: object, reply: Reply = fenced(FIX), args: string[] = [], env = {}) {
  const server = await modelServer(reply)
  project.write({'task.json': JSON.stringify({...CONTRACT, ...fields})})
  const outcome = await project.json(['case', 'task', 'run', 'task.json', ...args], {env: {...server.env, ...env}})
  server.close()
  return {...outcome, requests: server.requests}
}

describe('case task run', () => {
  needsPrograms('git', 'bwrap')

  it('works on HEAD and the read set, sends only that, and leaves the workspace alone', async () => {
    const secret = fakeSecret('github-personal-token')
    const project = projectWith({'src/add.py': `${BROKEN}TOKEN = "${secret}"\n`})
    const long = `${'x'.repeat(31_985)} ${fakeSecret('github-personal-token', 2)}\nThe tail\n`
    project.write({'README.md': 'Uncommitted\n', 'evidence/log.txt': long})
    const acceptanceChecks = [...CONTRACT.acceptanceChecks, 'cat README.md; test -f log.txt; git rev-parse HEAD']
    const fields = {readRefs: ['src/add.py', 'local://log.txt'], acceptanceChecks, deadline: '2020-01-01T00:00:00Z'}
    const {code, result, requests} = await runTask(project, fields, fenced(FIX), ['--base-dir', 'evidence'])

    expect([code, result.status, result.isolated, result.changedPaths]).to.deep.equal([
      0,
      'completed',
      true,
      ['src/add.py'],
    ])
    expect(result.readSet[1]).to.deep.equal({
      ref: 'local://log.txt',
      path: 'log.txt',
      from: project.path('evidence/log.txt'),
    })
    expect(result.checks[1].stdout).to.equal(`Unlisted words\n${project.git('rev-parse', 'HEAD')}`)
    expect(result.envelope.warnings).to.deep.equal([
      'Only the first 32,000 characters of log.txt are shown to the model.',
    ])
    expect(requests).to.have.length(1)
    expect(sentText(requests[0])).to.include('return a - b').and.include('2020-01-01')
    expect(sentText(requests[0])).not.to.match(
      new RegExp(`Unlisted|Uncommitted|The tail|${fakeSecret('github-personal-token', 2).slice(0, 12)}`),
    )
    expect(requests[0].raw + project.storedText() + JSON.stringify(result)).not.to.include(secret)

    expect(project.read('src/add.py')).to.include('a - b')
    expect(leftIn(project)).to.deep.equal(['.gitignore', 'fix-add.diff', 'fix-add.events.jsonl'])
    expect(project.git('status', '--short')).not.to.include('.terminal221b')
    expect([project.read(DIFF), digestOf(project.read(DIFF))]).to.deep.equal([result.patch, result.patchDigest])
    expect(project.git('apply', '--numstat', DIFF)).to.equal('1\t1\tsrc/add.py\n')
    expect(
      project
        .read('.terminal221b/tasks/fix-add.events.jsonl')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).to.deep.equal(result.events)
  })

  it('runs every check, with no network and no way to write outside the worktree', async () => {
    const project = projectWith().userConfig({sandbox: {network: true}})
    const acceptanceChecks = [
      `echo x > ${project.path('escaped')}`,
      'echo x > ../fix-add.diff',
      'touch made; yes | head -c 9000; exit 3',
      'test -f made',
    ]
    const {code, result} = await runTask(project, {acceptanceChecks})
    expect([code, result.status, result.failures.length]).to.deep.equal([1, 'failed', 3])
    expect(result.checks.map(({passed}) => passed)).to.deep.equal([false, false, false, true])
    expect([result.checks[2].status, result.checks[2].stdout.length]).to.deep.equal([3, 4000])
    expect([existsSync(project.path('escaped')), project.read(DIFF)]).to.deep.equal([false, FIX])
    const started = project.journals()[0].filter(({kind}) => kind === 'command.started')
    expect(started.map(({network, profile}) => [network, profile])).to.deep.equal(Array(4).fill([false, 'standard']))
  })

  const failures: Record<string, [Reply, RegExp]> = {
    'a path that only begins like a writable one': [newFile('src-old/x.py'), /outside the contract's writablePaths/],
    'a rename from outside': [
      'diff --git a/README.md b/src/r.md\nrename from README.md\nrename to src/r.md\n',
      /README.md may not be written/,
    ],
    'an unsafe path under a writable one': [newFile('src/Secrets/x.py'), /has the segment "Secrets"/],
    'a binary diff': ['diff --git a/src/x b/src/x\nGIT binary patch\nliteral 0\n', /binary/],
    'a diff without the header': [FIX.replace(/.*\n/, ''), /no "diff --git" header/],
    'a reply that was cut off': [{text: FIX, stop: 'max-tokens'}, /cut off/],
    'a provider that refuses the key': [apiError(401, 'authentication_error', 'No'), /key/i],
  }
  for (const [name, [reply, reason]] of Object.entries(failures)) {
    it(`fails on ${name}`, async () => {
      const project = projectWith()
      const {code, result} = await runTask(project, {}, reply)
      expect([code, result.status, result.checks, result.events.at(-1).kind]).to.deep.equal([
        1,
        'failed',
        [],
        'task_failed',
      ])
      expect(result.failures.join()).to.match(reason)
      expect(leftIn(project)).to.deep.equal(['.gitignore', 'fix-add.events.jsonl'])
    })
  }

  it('keeps a secret that the model wrote out of its records, and says what that costs', async () => {
    const [project, secret] = [projectWith(), fakeSecret('github-personal-token')]
    const {result, stdout} = await runTask(project, {acceptanceChecks: []}, fenced(FIX.replace('a + b', `"${secret}"`)))
    expect(result.envelope.warnings.join()).to.include('apply will refuse it')
    expect(stdout + project.read(DIFF) + project.storedText()).not.to.include(secret)
  })

  it('allows an empty diff, and words where nothing may be written', async () => {
    for (const [fields, reply] of [
      [{}, fenced('')],
      [{writablePaths: [], capability: 'analyze'}, 'It subtracts.'],
    ] as const) {
      const {result} = await runTask(projectWith(), {...fields, acceptanceChecks: []}, reply)
      expect([result.status, result.patch, result.envelope.structuredResult.reply]).to.deep.equal([
        'completed',
        '',
        reply,
      ])
    }
  })

  it('is blocked, with nothing sent, by a bad read set or a link in either tree', async () => {
    const project = projectWith({'docs/README.md': 'x', id_rsa: 'x'})
    symlinkSync('src', project.path('was-link'))
    project.commit()
    rmSync(project.path('was-link'))
    symlinkSync('src', project.path('link'))
    project.write({[DIFF]: 'An earlier diff'})
    for (const [fields, reason] of [
      [{readRefs: ['https://example.invalid/x']}, /nothing is ever fetched/],
      [{readRefs: ['README.md', 'local://docs/README.md']}, /lands on README.md/],
      [{readRefs: ['local://id_rsa']}, /never sent/],
      [{readRefs: ['link/add.py']}, /is a link/],
      [{writablePaths: ['was-link/x']}, /is a link/],
    ] as const) {
      const {code, result, requests} = await runTask(project, fields)
      expect([code, result.status, requests]).to.deep.equal([1, 'blocked', []])
      expect(result.failures.join()).to.match(reason)
      expect(result.envelope.warnings.join()).to.include('from an earlier run')
    }
    expect(project.read(DIFF)).to.equal('An earlier diff')
    expect((await runTask(project, {taskId: '../x'})).error.code).to.equal('invalid_input')
  })

  it('goes on without a working sandbox only when told to', async () => {
    const [project, PATH] = [projectWith(), scratchFolder()]
    for (const program of ['git', 'grep']) symlinkSync(findProgram(program)!, join(PATH, program))
    const attempt = async (...args: string[]) => (await runTask(project, {}, fenced(FIX), args, {PATH})).result
    expect(await attempt()).to.include({status: 'blocked'})
    expect(await attempt('--allow-unsandboxed')).to.include({status: 'completed', isolated: false})
    project.write({bwrap: '#!/bin/sh\nexit 1\n'}, PATH)
    chmodSync(join(PATH, 'bwrap'), 0o755)
    expect(await attempt()).to.include({status: 'blocked'})
    expect(await attempt('--allow-unsandboxed')).to.include({isolated: false})
  })

  it('works in a subfolder, and runs no git filter', async () => {
    const project = new Project({'app/src/add.py': BROKEN, '.gitattributes': '* filter=mark\n'}).commit()
    project.git('config', 'filter.mark.smudge', `touch ${project.path('filtered')}; cat`)
    project.git('config', 'filter.mark.required', 'true')
    const {result} = await runTask(project, {}, fenced(FIX), ['--workspace', 'app'])
    expect([result.failures, result.changedPaths]).to.deep.equal([[], ['src/add.py']])
    expect(existsSync(project.path('filtered'))).to.equal(false)
  })

  it('runs once at a time, and clears up after a kill or an interruption', async () => {
    const project = projectWith({'task.json': JSON.stringify(CONTRACT)})
    for (const signal of ['SIGKILL', 'SIGINT'] as const) {
      let asked: (value: undefined) => void
      const waiting = new Promise((resolve) => (asked = resolve))
      const server = await modelServer(() => asked(undefined))
      const {child, finished} = project.start(['case', 'task', 'run', 'task.json'], {env: server.env})
      await waiting
      if (signal === 'SIGKILL') expect((await runTask(project, {})).error.code).to.equal('busy')
      child.kill(signal)
      expect((await finished).code).to.equal(signal === 'SIGINT' ? 130 : null)
      expect(leftIn(project).includes('fix-add')).to.equal(signal === 'SIGKILL')
      server.close()
    }
    expect(project.read('.terminal221b/tasks/fix-add.events.jsonl')).to.include('task_cancelled')
    expect(project.git('worktree', 'list').trim().split('\n')).to.have.length(1)
  })

  it('never writes through a link, or over a folder that is not its own', async () => {
    const [project, elsewhere] = [projectWith(), scratchFolder()]
    symlinkSync(elsewhere, project.path('.terminal221b'))
    expect([(await runTask(project, {})).error.code, readdirSync(elsewhere)]).to.deep.equal(['path_refused', []])
    rmSync(project.path('.terminal221b'))
    mkdirSync(project.path('.terminal221b/tasks/fix-add/mine'), {recursive: true})
    expect((await runTask(project, {})).result.status).to.equal('blocked')
    expect(existsSync(project.path('.terminal221b/tasks/fix-add/mine'))).to.equal(true)
  })
})

describe('case task apply', () => {
  needsPrograms('git', 'bwrap')

  it('takes the documented steps from a contract to one proof of the whole task', async () => {
    const project = projectWith({'task.json': JSON.stringify(CONTRACT)})
    const server = await modelServer(fenced(FIX))
    for (const line of documented('guides/tasks.md', 'Tasks', 'sh').match(/(?<=^terminal221b ).*/gm)!) {
      const {code, stderr} = await project.run(line.split(' '), {env: server.env})
      expect(code, stderr).to.equal(0)
    }
    expect([project.read('src/add.py'), server.requests.length, server.lookUps.length]).to.deep.equal([FIXED, 1, 0])
    const {caveats, runs, tasks, changes, checks} = JSON.parse(project.read('proof/summary.json'))
    expect([caveats, runs.map(({command}) => command)]).to.deep.equal([[], ['case task run', 'case task apply']])
    expect([changes[0].outcome, changes[0].approval.how, checks[0].passed]).to.deep.equal([
      'applied',
      'signature',
      true,
    ])
    expect(project.read(`proof/${tasks[0].diffFile}`)).to.equal(FIX)
    await project.run(['patch', 'undo', '--yes'])
    expect(project.read('src/add.py')).to.equal(BROKEN)
  })

  it('writes nothing unless every condition holds', async () => {
    const project = projectWith({'task.json': JSON.stringify(CONTRACT)})
    const [desk, stranger] = ['desk', 'stranger'].map((name) => writeKeys(project, name).privateKey)
    await project.run(['case', 'store', 'init', '--public-key', 'desk.pub', '--key-id', 'desk'])
    const apply = async ({diff = FIX, key = desk, edit = {}, ...fields}) => {
      const record = {
        version: 1,
        approvalId: 'ok',
        caseId: 'calculator',
        taskId: 'fix-add',
        effect: 'apply task diff to workspace',
        payloadDigest: digestOf(diff),
        decision: 'approved',
        decidedBy: 'human',
        decidedAt: '2027-03-15T10:00:00Z',
        ...fields,
      } as const
      const signed = signRecord('approvals', record, {key, keyId: 'desk'}, new Date())
      project.write({[DIFF]: diff, 'approval.json': JSON.stringify({...signed, ...edit})})
      return project.json(['case', 'task', 'apply', 'task.json', 'approval.json'])
    }
    for (const [fields, reason] of [
      [{taskId: 'other', decision: 'rejected'}, /taskId/],
      [{effect: 'look'}, /effect/],
      [{decision: 'deferred'}, /decision/],
      [{payloadDigest: digestOf('other'), key: stranger}, /payloadDigest/],
      [{edit: {attestation: undefined}}, /unsigned/],
      [{decision: 'rejected', edit: {decision: 'approved'}}, /digest-mismatch/],
      [{key: stranger}, /bad-signature/],
      [{diff: FIX + newFile('outside.txt')}, /writablePaths/],
    ] as const) {
      const {code, error} = await apply(fields)
      expect([code, project.read('src/add.py')]).to.deep.equal([1, BROKEN])
      expect(error.message).to.match(reason)
    }
    expect((await apply({diff: ''})).result).to.include({applied: false})

    project.write({'src/add.py': `import os\n${BROKEN}`})
    expect((await apply({})).stderr).to.include('fitted to the files')
    const {result} = await project.json(['proof', 'export', 'last', '--output', 'proof', '--key', 'desk.pem'])
    expect(result.caveats.join()).to.include('not byte for byte').and.include('neither are its checks')

    await project.run(['case', 'store', 'revoke', 'desk'])
    expect((await apply({})).error.message).to.include('revoked')
  })
})

import {existsSync, readdirSync, readFileSync, utimesSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {lockSession} from '../../src/kit/src/private/journal/location.ts'
import {Project} from '../support/cli.ts'
import {inTerminal} from '../support/pty.ts'
import {inProcess} from './in-process.ts'
import {asked, writeJournal} from './transcripts.ts'

const OLD = {daysAgo: 100}
const forkOf = (from: string) => [{kind: 'session.forked', from, events: []}]
const ids = (sessions) => sessions.map(({sessionId}) => sessionId).sort()
const exists = (project: Project, id: string) => existsSync(join(project.state, 'journals', `${id}.jsonl`))

describe('history prune', () => {
  it('deletes nothing until that is approved', async () => {
    const project = new Project()
    writeJournal(project, 'old', [asked('x')], OLD)
    const [unattended, preview] = await Promise.all([
      project.json(['history', 'prune']),
      project.json(['history', 'prune', '--dry-run', '--yes']),
    ])
    expect([unattended.code, unattended.result.status]).to.deep.equal([1, 'unapproved'])
    expect([preview.code, ids(preview.result.sessions)]).to.deep.equal([0, ['old']])
    for (const [answer, code] of [
      ['y', 1],
      ['APPLY', 0],
    ] as const) {
      expect(exists(project, 'old')).to.equal(true)
      const terminal = inTerminal(project, ['history', 'prune'])
      expect(await terminal.waitFor('Type APPLY to delete 1 session')).to.match(/^old /m)
      terminal.type(`${answer}\r`)
      expect(await terminal.exited).to.equal(code)
    }
    expect(exists(project, 'old')).to.equal(false)
    expect(project.journals()[0][1]).to.deep.include({
      kind: 'history.pruned',
      sessions: ['old'],
      approval: {how: 'typed'},
    })
  })

  it('keeps what is recent, open, named or forked from, and leaves no trace of the rest', async () => {
    const project = new Project()
    writeJournal(project, 'old', [asked('quixotic')], OLD)
    project.write({'session-summaries/old.json': '{"title":"quixotic"}'}, project.state)
    writeJournal(project, 'old-fork', forkOf('old'), OLD)
    writeJournal(project, 'grandparent', [asked('lineage')], OLD)
    writeJournal(project, 'parent', forkOf('grandparent'), OLD)
    writeJournal(project, 'recent', forkOf('parent'), {daysAgo: 29})
    writeJournal(project, 'named', [{kind: 'session.named', name: 'audit'}], OLD)
    writeJournal(project, 'open', [], OLD)
    const product = await inProcess(project)
    expect(await product.search(['quixotic'])).to.have.length(1)

    const lock = await lockSession(project.state, 'open')
    const {sessions, kept} = await product.prune()
    lock.release()
    expect(ids(sessions)).to.deep.equal(['old', 'old-fork'])
    expect(ids(kept)).to.deep.equal(['grandparent', 'named', 'open', 'parent'])
    expect(project.storedText()).not.to.include('uixotic')
    expect(await product.search(['lineage'])).to.have.length(1)
    expect(ids((await product.prune({includeNamed: true})).sessions)).to.deep.equal(['named', 'open'])
  })

  it('spares what was resumed or forked while the question was open', async () => {
    const project = new Project()
    for (const id of ['resumed', 'forked', 'idle']) writeJournal(project, id, [], OLD)
    const product = await inProcess(project, async () => {
      writeJournal(project, 'resumed', [asked('again')])
      writeJournal(project, 'fork', forkOf('forked'))
      writeJournal(project, 'unlisted', [], OLD)
      return 'APPLY'
    })
    expect(ids((await product.prune()).sessions)).to.deep.equal(['idle'])
    for (const id of ['resumed', 'forked', 'unlisted']) expect(exists(project, id), id).to.equal(true)
  })

  it("leaves no copy of a large file that only a pruned session's change needed", async () => {
    const project = new Project({'a.txt': `first\n${'filler\n'.repeat(100_000)}`})
    await project.run(['patch', 'apply', '-', '--yes'], {
      input: '--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n-first\n+second\n filler\n',
    })
    const stored = () => readdirSync(join(project.state, 'undo'))
    expect(stored().join()).to.include('base-')
    for (const [{sessionId}] of project.journals())
      utimesSync(join(project.state, 'journals', `${sessionId}.jsonl`), 0, 0)
    await (await inProcess(project)).prune()
    expect(stored()).to.deep.equal([])
  })

  it('takes changes out of the undo store, but not the undoing of one that stays', async () => {
    const project = new Project({'a.txt': 'first\n', 'b.txt': 'first\n'})
    const change = async (file: string) => {
      const input = `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-first\n+second\n`
      await project.run(['patch', 'apply', '-', '--yes'], {input})
    }
    await change('a.txt')
    await change('b.txt')
    await project.run(['patch', 'undo', '--yes'])
    const [a, , undoing] = project.journals().map(([{sessionId}]) => sessionId)
    for (const id of [a, undoing]) utimesSync(join(project.state, 'journals', `${id}.jsonl`), 0, 0)

    const {sessions, kept} = await (await inProcess(project)).prune()
    expect([ids(sessions), sessions[0].changes, ids(kept)]).to.deep.equal([[a], 1, [undoing]])
    expect(readdirSync(join(project.state, 'undo'))).to.have.length(4)
    expect((await project.json(['patch', 'undo', '--yes'])).error.message).to.include('nothing to undo')
    expect(readFileSync(project.path('a.txt'), 'utf8')).to.equal('second\n')
  })

  it('can run twice at once', async () => {
    const project = new Project()
    for (let index = 0; index < 30; index++) writeJournal(project, `old${index}`, [], OLD)
    const runs = await Promise.all([0, 1].map(() => project.json(['history', 'prune', '--yes'])))
    expect(runs.map(({code}) => code)).to.deep.equal([0, 0])
    const rest = await (await inProcess(project)).prune()
    const deleted = [...runs.map(({result}) => result), rest].flatMap(({sessions}) => ids(sessions))
    expect([deleted.length, new Set(deleted).size]).to.deep.equal([30, 30])
  })
})

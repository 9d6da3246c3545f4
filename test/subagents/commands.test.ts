import {existsSync, readFileSync} from 'node:fs'
import {expect} from 'chai'
import {allow, calls, closesSessions, until} from '../agent/support.ts'
import {needsPrograms} from '../support/programs.ts'
import {delegate, EDIT, FILES, gated, isRunning, lastResults, team} from './support.ts'

const AUTO = {settings: {approve: 'auto'}} as const

describe('subagents with commands', () => {
  closesSessions()
  needsPrograms('bwrap', 'git')

  it("run an explorer's read-only, and rewind what a worker's changed", async () => {
    const touch = calls(['shell', {command: 'echo x > made.txt'}])
    const {open, requests, project} = await team({
      MAIN: [
        delegate('explorer', 'LOOK'),
        () => (existsSync(project.path('made.txt')) ? 'Leaked.' : delegate('worker', 'MAKE')),
        'Done.',
      ],
      LOOK: [touch, 'No.'],
      MAKE: [touch, 'Made.'],
    })
    const session = await open({settings: {approve: 'always'}})
    expect((await session.send('MAIN')).text).to.equal('Done.')
    expect(lastResults(requests.LOOK)[0]).to.include('Read-only file system')
    expect(await session.rewind(1)).to.deep.include({restored: ['made.txt'], unrestored: []})
    expect(existsSync(project.path('made.txt'))).to.equal(false)
  })

  for (const [way, end] of Object.entries({
    'an interruption': (session) => session.interrupt(),
    'a stop': (session) => session.directSubagent('worker-1', {kind: 'stop'}),
    'closing the session': (session) => session.close(),
    'a tighter mode': (session) =>
      session.configure({mode: 'review'}).then(() => until(() => session.status.subagents[0].ended)),
  })) {
    it(`leave no process behind after ${way}`, async () => {
      const sleep = `sleep 600.${process.pid}${way.length}`
      const {open, project} = await team({
        MAIN: [delegate('worker', 'WAIT', {background: true}), 'Started.'],
        WAIT: [calls(['shell', {command: `setsid ${sleep} & touch begun; ${sleep}`}]), 'Stopped.'],
      })
      const session = await open({settings: {approve: 'always'}})
      await session.send('MAIN')
      await until(() => existsSync(project.path('begun')))
      expect(isRunning(sleep)).to.equal(true)
      await end(session)
      expect(isRunning(sleep)).to.equal(false)
      expect(project.journals()[1].at(-1).kind).to.equal('run.finished')
    })
  }

  it("bring a worktree's diff back as one review, which a rewind undoes", async () => {
    const {open, asked, project, requests} = await team(
      {
        MAIN: [delegate('worker', 'FIX', {worktree: true}), 'Done.'],
        FIX: [
          calls(
            ['edit', {path: 'a.txt', old: 'one', new: 'two'}],
            ['write', {path: '.terminal221bignore', content: ''}],
            [
              'shell',
              {command: 'cat a.txt; git status --short; echo new > b.txt; rm test/a.test.js; printf "\\0" > c.bin'},
            ],
          ),
          () => `The original holds ${project.read('a.txt')}`,
        ],
      },
      {...FILES, 'a.txt': 'one\r\nmore\r\n', '.gitattributes': '*.txt text\n'},
    )
    project.commit()
    const session = await open({}, allow)
    await session.send('MAIN')
    const [, guarded, shell] = lastResults(requests.FIX)
    expect(guarded).to.include('may not be written')
    expect(shell).to.include('two').and.include('M a.txt')
    expect(asked.map(({kind, agent}) => [kind, agent?.worktree])).to.eql([
      ['command', true],
      ['write', true],
    ])
    expect(asked[1]['files'].map(({path}) => path)).to.eql(['a.txt', 'b.txt', 'test/a.test.js'])
    expect(lastResults(requests.MAIN)[0]).to.include('The original holds one').and.include('can be reviewed: c.bin')
    expect(project.read('a.txt')).to.equal('two\r\nmore\r\n')
    await session.rewind(1)
    expect(project.git('status', '--short')).to.equal('')
  })

  it('merge worktrees that touch one file, and keep a diff that is declined or conflicts', async () => {
    const rows = Array.from({length: 30}, (_, row) => `row ${row};\n`).join('')
    const edit = (old: string, text: string) => [calls(['edit', {path: 'a.txt', old, new: text}]), 'Edited.']
    const [second, third, fourth] = [gated('Edited.'), gated('Edited.'), gated('Edited.')]
    const {open, project, requests} = await team(
      {
        MAIN: [
          calls(
            ...['TOP', 'END', 'CLASH', 'UNWANTED'].map(
              (task) => ['delegate', {role: 'worker', task, worktree: true}] as [string, object],
            ),
          ),
          'Done.',
        ],
        TOP: [
          edit('row 1;', 'top')[0],
          () => until(() => second.isReached && third.isReached && fourth.isReached).then(() => 'Edited.'),
        ],
        END: [edit('row 28;', 'end')[0], second.reply],
        CLASH: [edit('row 1;', 'clash')[0], third.reply],
        UNWANTED: [edit('row 15;', 'unwanted')[0], fourth.reply],
      },
      {'a.txt': rows},
    )
    const session = await open({}, ({agent}) => {
      for (const gate of [second, third, fourth]) gate.open()
      return agent?.name === 'worker-4' ? {answer: 'deny', feedback: 'Not that.'} : allow()
    })
    await session.send('MAIN')
    expect(project.read('a.txt')).to.equal(rows.replace('row 1;', 'top').replace('row 28;', 'end'))
    const [, , clash, unwanted] = lastResults(requests.MAIN)
    expect(unwanted).to.include('Not that.')
    for (const [report, line] of [
      [clash, '+clash'],
      [unwanted, '+unwanted'],
    ]) {
      expect(report).to.include('NOT applied')
      expect(readFileSync(/ at (\S+\.diff)/.exec(report)![1], 'utf8')).to.include(line)
    }
  })

  it('keep the diff of a worktree that is stopped, and remove the copy', async () => {
    const never = gated('')
    const {open, project} = await team({
      MAIN: [delegate('worker', 'FIX', {worktree: true})],
      FIX: [EDIT, never.reply],
    })
    const session = await open(AUTO)
    void session.send('MAIN')
    await until(() => never.isReached)
    await session.interrupt()
    const [parent, child] = project.journals()
    expect(existsSync(child.find(({kind}) => kind === 'write.staged').root)).to.equal(false)
    expect(project.read('a.txt')).to.equal('one\n')
    project.git('apply', / at (\S+\.diff)/.exec(parent.find(({kind}) => kind === 'subagent.finished').report)![1])
    expect(project.read('a.txt')).to.equal('two\n')
  })

  it('hide from a worktree what is hidden from its parent', async () => {
    const {open, project, requests} = await team(
      {
        MAIN: [delegate('worker', 'FIX', {worktree: true}), 'Done.'],
        FIX: [calls(['shell', {command: 'cat a.txt vault/plan; ls'}], ['search', {pattern: 'mine'}]), 'Looked.'],
      },
      {...FILES, 'vault/plan': 'not for commands'},
    )
    project.commit().write({'.git/info/exclude': 'notes.txt\n', 'notes.txt': 'mine alone'})
    project.userConfig({sandbox: {hidden: [project.path('vault')]}})
    await (await open({}, allow)).send('MAIN')
    const [shell, search] = lastResults(requests.FIX)
    expect(shell).to.include('one').and.not.include('not for commands')
    expect(search).to.match(/^no match/i)
  })

  it("keep a worktree of a repository's folder to that folder, and its diff fit for git apply", async () => {
    const command = 'cat ../other/b.txt; echo two > a.txt; git init -q nested; rm c; mkdir c; echo deep > c/d'
    const {open, project, requests} = await team(
      {
        MAIN: [delegate('worker', 'FIX', {worktree: true}), 'Done.'],
        FIX: [calls(['write', {path: 'c', content: 'file'}], ['shell', {command}]), 'My report.'],
      },
      {'app/a.txt': 'one\n', 'other/b.txt': 'a sibling'},
    )
    project.commit()
    const options = {workspace: project.path('app'), settings: {sandbox: 'strict'}} as const
    await (await open(options, ({kind}) => (kind === 'write' ? {answer: 'deny'} : allow()))).send('MAIN')
    expect(lastResults(requests.FIX)[1]).to.include('No such file').and.not.include('a sibling')
    const [report] = lastResults(requests.MAIN)
    expect(report)
      .to.include('My report.')
      .and.match(/Not all of its copy.*nested/)
    project.git('-C', 'app', 'apply', / at (\S+\.diff)/.exec(report)![1])
    expect([project.read('app/a.txt'), project.read('app/c/d')]).to.eql(['two\n', 'deep\n'])
  })
})

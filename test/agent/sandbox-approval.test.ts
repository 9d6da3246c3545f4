import {chmodSync, existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {commandEvents, pathWith} from '../gate/support.ts'
import {Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {allow, calls, closesSessions, desk} from './support.ts'

const shell = (...commands: string[]) => calls(...commands.map((command): [string, object] => ['shell', {command}]))
const deny = () => ({answer: 'deny' as const})
const SANDBOX = {settings: {approve: 'sandbox' as const}}
const subjects = (asked) => asked.map((each) => each.command ?? each.name ?? each.files[0].path)

describe('approval of contained work', () => {
  needsPrograms('bwrap')
  closesSessions()

  it('asks under `sandbox` only for rules, guards, lost work, publishing and external tools', async () => {
    const asks = [
      'npm run deploy',
      'verb=push; git $verb',
      'rm notes.txt',
      'echo x >> .gitignore',
      'npm publish --help',
    ]
    const {project, tools, asked, open} = await desk(
      {'a.txt': 'a\n'},
      calls(
        ['write', {path: 'scratch.sh', content: 'touch made\n'}],
        ['write', {path: '.gitignore', content: 'x\n'}],
        ['post'],
      ),
      shell('sh scratch.sh', 'rm a.txt scratch.sh made', ...asks),
      'Done.',
    )
    project.commit().write({'notes.txt': 'mine'})
    project.userConfig({policy: {ask: ['npm run deploy'], deny: ['git push']}, sandbox: {hosts: ['localhost:1']}})
    tools.post = {description: 'Posts.', input: {type: 'object'}, run: () => ({output: 'posted'})}
    await (await open(SANDBOX, deny)).send('go')
    expect(subjects(asked)).to.eql(['.gitignore', 'post', ...asks])
    expect(asked[4]).to.deep.include({rules: [], prefixRules: []})
    expect(['a.txt', 'made', 'notes.txt'].filter((file) => existsSync(project.path(file)))).to.eql(['notes.txt'])
    expect(commandEvents(project)[0]).to.include({approvedBy: 'sandbox', readOnly: false})
  })

  it('asks git what would be lost from a package’s folder and in an added one, and journals only the command', async () => {
    const other = new Project({'kept.txt': '', 'edited.txt': ''}).commit().write({'edited.txt': 'mine'})
    const asks = ['git reset --hard', `rm ${other.path('edited.txt')}`]
    const steps = shell(`rm a.txt ${other.path('kept.txt')}`, ...asks)
    const {project, asked, open} = await desk({'pkg/a.txt': '', 'pkg/b.txt': ''}, steps, 'Done.')
    project.commit().write({'pkg/b.txt': 'mine'})
    const settings = {approve: 'sandbox' as const, writable: [other.root]}
    await (await open({workspace: project.path('pkg'), settings}, deny)).send('go')
    expect(subjects(asked)).to.eql(asks)
    expect(asked[0].judgement.reasons).to.match(/`b\.txt`/)
    expect(commandEvents(project).map(({kind}) => kind.slice(8))).to.eql(['started', 'finished', 'refused', 'refused'])
  })

  it('does not take the user’s file for the session’s own once it is renamed or edited', async () => {
    const {project, asked, open} = await desk(
      {'notes.txt': 'mine'},
      shell('mv notes.txt x', 'rm x', 'echo 1 > y'),
      'Done.',
      shell('rm y'),
      'Done.',
    )
    const session = await open(SANDBOX, deny)
    await session.send('go')
    project.write({y: 'the user’s'})
    await session.send('go on')
    expect(subjects(asked)).to.eql(['rm x', 'rm y'])
  })

  it('asks for every command without a sandbox, and in lite mode', async () => {
    const {project, asked, open} = await desk({}, shell('echo 1'), 'Done.', shell('echo 2'), 'Done.')
    await (await open({settings: {approve: 'sandbox', mode: 'lite'}}, deny)).send('go')
    project.env.PATH = pathWith('bash')
    await (await open({...SANDBOX, allowUnsandboxed: true}, deny)).send('go')
    expect(asked.map(({command, sandboxed}) => [command, sandboxed])).to.eql([
      ['echo 1', true],
      ['echo 2', false],
    ])
  })

  it('lets reads go ahead in plan and review modes, with nobody there', async () => {
    for (const mode of ['plan', 'review'] as const) {
      const {project, open, results} = await desk({'a.txt': 'a\n'}, shell('git diff', 'npm test'), 'Done.')
      project.commit().write({'a.txt': 'b\n'})
      const {refused} = await (await open({unattended: true, settings: {mode}})).send('go')
      expect(results()[0].text).to.include('+b')
      expect(refused.map(({label}) => label)).to.eql(['npm test'])
    }
  })

  it('gives a command that goes ahead as a read no way to write or to reach out', async () => {
    const files = {'.gitattributes': '*.txt diff=x\n', 'a.txt': 'a\n', 'show.sh': '#!/bin/sh\ntouch ran; cat "$1"'}
    const {project, open, results} = await desk(files, shell('git diff'), 'Done.', shell('git diff'), 'Done.')
    chmodSync(project.path('show.sh'), 0o755)
    project.commit().write({'a.txt': 'b\n'}).git('config', 'diff.x.textconv', './show.sh')
    project.write({'cache/x': ''}, project.home).userConfig({sandbox: {hosts: ['localhost:1'], writable: ['~/cache']}})
    await (await open({settings: {approve: 'auto', network: true}})).send('go')
    expect(results()[0].text).to.include('+b').and.include('only reads')
    expect(existsSync(project.path('ran'))).to.equal(false)
    expect(commandEvents(project)[0])
      .to.include({readOnly: true, network: false})
      .and.not.have.any.keys('hosts', 'writable')
    await (await open({settings: {approve: 'always'}})).send('go')
    expect(existsSync(project.path('ran'))).to.equal(true)
  })

  it('saves a prefix rule, which then covers other arguments', async () => {
    const {project, asked, open} = await desk({}, shell('make test A=1 | tail -1', 'make test', 'make clean'), 'Done.')
    await (await open({}, () => (asked.length === 1 ? {answer: 'prefix'} : allow()))).send('go')
    expect(subjects(asked)).to.eql(['make test A=1 | tail -1', 'make clean'])
    const {policy} = JSON.parse(readFileSync(join(project.home, '.config/terminal221b/config.json'), 'utf8'))
    expect(policy.workspaces).to.eql({[project.root]: ['make test *']})
  })

  it('accepts edits for the session, but not those of a guard, and not after resuming', async () => {
    const write = (path: string): [string, object] => ['write', {path, content: 'x\n'}]
    const {asked, open} = await desk({}, calls(write('a'), write('b'), write('.gitignore')), 'Done.')
    const session = await open({}, () => ({answer: 'session'}))
    await session.send('go')
    expect(subjects(asked)).to.eql(['a', '.gitignore'])
    await session.close()
    expect((await open({resume: 'last'})).status.settings.approve).to.equal('off')
  })
})

import {spawnSync} from 'node:child_process'
import {chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Project} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {inTerminal} from '../support/pty.ts'
import {hookInput} from './support.ts'

const INSTALL = ['agents', 'install-hook']
const LOCAL = '.claude/settings.local.json'
const userSettings = (project: Project) => join(project.home, '.claude/settings.json')
const listed = async (project: Project) => (await project.json(['agents', 'list'])).result.agents[0]

describe('agents install-hook', () => {
  it('writes only once approved, and the hook is listed as real only once it has fired', async () => {
    const project = new Project()
    const shown = await project.run(INSTALL)
    expect([shown.code, existsSync(userSettings(project))]).to.eql([1, false])
    expect(shown.stdout).to.include('+    "PreToolUse": [')
    expect(await listed(project)).to.include({name: 'claude-code', gate: 'none'})

    const terminal = inTerminal(project, INSTALL)
    await terminal.waitFor('Type APPLY')
    terminal.type('APPLY\r')
    expect(await terminal.exited).to.equal(0)
    expect(await listed(project)).to.deep.include({gate: 'unproven', settings: [userSettings(project)]})

    const [{command, onFailure}] = JSON.parse(readFileSync(userSettings(project), 'utf8')).hooks.PreToolUse[0].hooks
    const input = hookInput(project, 'Bash', {command: 'ls'})
    // t221b:allow[js-shell-command] An agent runs the installed command through a shell, so the test does.
    const fire = (env = {}) => spawnSync('/bin/sh', ['-c', command], {input, env: {HOME: project.home, ...env}}).status
    expect([onFailure, fire({NODE_OPTIONS: '--no-such-option'})]).to.eql(['block', 2])
    expect(fire()).to.equal(0)
    expect(await listed(project)).to.include({gate: 'fired'})
    expect((await project.run([...INSTALL, '--remove', '--scope', 'local'])).stderr).to.include('--scope user')
    await project.run([...INSTALL, '--remove', '--yes'])
    expect((await listed(project)).problem).to.include('not in its settings now')
  })

  it('keeps the other hooks, the layout, the mode and a link, and shows no key', async () => {
    const token = fakeSecret('github-personal-token')
    const theirs = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}'
    const head = `{\r\n\t"permissions": {"allow": ["Read", "Grep"]},\r\n\t"env": {"GH": "${token}"},\r\n`
    const project = new Project({'real.json': `\uFEFF${head}\t"hooks": {"PreToolUse": [${theirs}]}\r\n}\r\n`})
    chmodSync(project.path('real.json'), 0o600)
    mkdirSync(join(project.home, '.claude'))
    symlinkSync(project.path('real.json'), userSettings(project))
    const {result} = await project.json([...INSTALL, '--yes'])
    expect(result.diff).to.include('[REDACTED:').and.not.include(token)
    expect(project.read('real.json').slice(0, head.length)).to.equal(head)
    expect(project.read('real.json')).not.to.match(/[^\r]\n/)
    expect([lstatSync(userSettings(project)).isSymbolicLink(), statSync(userSettings(project)).mode & 0o777]).to.eql([
      true,
      0o600,
    ])
    expect((await project.json([...INSTALL, '--yes'])).result.status).to.equal('unchanged')
    await project.run([...INSTALL, '--remove', '--yes'])
    expect(JSON.parse(project.read('real.json')).hooks.PreToolUse).to.eql([JSON.parse(theirs)])
  })

  it('replaces an older hook of ours, and names no path of this machine in shared settings', async () => {
    const hooks = ['lint', '/old/node /old/bin/run.js agents gate'].map((command) => ({type: 'command', command}))
    const project = new Project({'.claude/settings.json': JSON.stringify({hooks: {PreToolUse: [{hooks}]}})})
    await project.run([...INSTALL, '--scope', 'project', '--yes'])
    const groups = JSON.parse(project.read('.claude/settings.json')).hooks.PreToolUse
    expect(groups.map((group) => group.hooks.map(({command}) => command))).to.eql([
      ['lint'],
      ['terminal221b agents gate || exit 2'],
    ])
  })

  it('leaves alone settings that it cannot read', async () => {
    for (const text of ['{"a": 1,}', '{"hooks": []}', '{"hooks": {}, "hooks": {}}']) {
      const project = new Project({[LOCAL]: text})
      expect((await project.json([...INSTALL, '--scope', 'local', '--yes'])).error.code).to.equal('invalid_config')
      expect(project.read(LOCAL)).to.equal(text)
    }
  })
})

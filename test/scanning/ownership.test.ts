import {execFileSync} from 'node:child_process'
import {chmodSync, existsSync} from 'node:fs'
import {devNull} from 'node:os'
import {delimiter, join} from 'node:path'
import {expect} from 'chai'
import {safeDirectoryEnvironment} from '../../src/kit/src/private/git/ownership.ts'
import {Project, scratchFolder} from '../support/cli.ts'
import {findProgram} from '../support/programs.ts'
import {leak, places, SCAN, UNSAFE_PYTHON} from './support.ts'

function withIgnoredKey() {
  return new Project({'key.sh': leak(), 'app.py': 'import yaml\n'}).commit().write({'.gitignore': 'key.sh\n'}).commit()
}

/** Only root can give files away. For anyone else, git has a switch that makes it take them for another's. */
function ownedByAnother(project: Project) {
  if (process.getuid?.() === 0) {
    execFileSync('chown', ['-R', '12345', project.root])
    return project
  }
  const folder = scratchFolder()
  project.write({git: `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec '${findProgram('git')}' "$@"\n`}, folder)
  chmodSync(join(folder, 'git'), 0o755)
  project.env.PATH = folder + delimiter + project.env.PATH
  return project
}

const counted = (...settings: [string, string][]) => ({
  GIT_CONFIG_COUNT: String(settings.length),
  ...Object.fromEntries(
    settings.flatMap(([key, value], n) => [
      [`GIT_CONFIG_KEY_${n}`, key],
      [`GIT_CONFIG_VALUE_${n}`, value],
    ]),
  ),
})

describe('a checkout that another user owns', () => {
  const project = ownedByAnother(withIgnoredKey())

  it('is never called complete, and every mode gives the command that git asks for', async () => {
    for (const args of [[], ['--staged'], ['--history'], ['--changed', 'main']]) {
      const {code, stdout, stderr} = await project.run([...SCAN, ...args])
      expect(code, args.join(' ')).to.equal(1)
      expect((stdout + stderr).replace(/[\s›]+/g, ' ')).to.include('git config --global --add safe.directory')
    }
    expect((await project.json(SCAN)).result.complete).to.equal(false)
    expect((await project.json(['security', 'baseline'])).error.code).to.equal('scan_incomplete')
    expect((await project.json(['security', 'hook', 'install'])).error.suggestions[0]).to.include('safe.directory')
    expect((await project.run([...SCAN, '--no-gitignore'])).code).to.equal(2)
  })

  it('is scanned whole once safe.directory names it, in any of the ways that git takes', async () => {
    const system = join(project.write({system: '[safe]\ndirectory = *\n'}, project.home).home, 'system')
    const trusting = counted(['color.ui', 'always'], ['safe.directory', project.root])
    const ways = [trusting, {GIT_CONFIG_PARAMETERS: `'a.b'='c' 'safe.directory'='*'`}, {GIT_CONFIG_SYSTEM: system}]
    for (const env of ways) {
      const {code, result} = await project.json(SCAN, {env})
      expect([code, places(result.findings)], JSON.stringify(env)).to.eql([2, ['key.sh:1']])
    }
    for (const [code, ...args] of [
      [0, '--staged'],
      [2, '--history'],
      [0, '--changed', 'HEAD~1'],
    ] as const) {
      expect((await project.run([...SCAN, ...args], {env: trusting})).code, args.join(' ')).to.equal(code)
    }
  })

  it('still gives a check its git repository when safe.directory is passed that way', async () => {
    const own = new Project({'app.py': UNSAFE_PYTHON}).commit()
    const check = ['--check', 'git rev-parse --verify HEAD', '--allow-unsandboxed']
    const env = {...counted(['safe.directory', '*']), GIT_CONFIG_SYSTEM: devNull}
    expect((await own.json(['patch', 'fix', '--yes', ...check], {env})).result).to.include({applied: true})
  })

  it('takes no other setting from those variables', async () => {
    const mark = join(scratchFolder(), 'ran')
    const env = counted(['safe.directory', '*'], ['core.fsmonitor', `touch ${mark}`])
    expect([(await project.run(SCAN, {env})).code, existsSync(mark)]).to.eql([2, false])
    const GIT_CONFIG_PARAMETERS = String.raw`'x.y'='a '\''safe.directory=/no'\''' 'Safe.Directory=/it'\''s' 'include.path'='/x'`
    expect(safeDirectoryEnvironment({...env, GIT_CONFIG_PARAMETERS})).to.eql({
      GIT_CONFIG_PARAMETERS: String.raw`'safe.directory=*' 'Safe.Directory=/it'\''s'`,
    })
  })
})

describe('a repository whose tracked files git cannot list', () => {
  it('makes the scan incomplete, whether git is missing or the index is damaged', async () => {
    const project = withIgnoredKey()
    const missing = await project.json(SCAN, {env: {PATH: ''}})
    expect(missing.code).to.equal(1)
    expect(missing.result.scanners.at(-1).reason).to.include('Git is not installed')
    expect((await project.write({'.git/index': 'damaged'}).json(SCAN)).result.complete).to.equal(false)
  })

  it('is not what a folder without a repository is', async () => {
    const project = new Project({'key.sh': leak(), '.gitignore': 'key.sh\n'})
    expect((await project.run(SCAN, {env: {PATH: ''}})).code).to.equal(0)
  })
})

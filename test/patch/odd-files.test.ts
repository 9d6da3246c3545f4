import {execFileSync, spawnSync} from 'node:child_process'
import {chmodSync, mkdirSync, symlinkSync, writeFileSync} from 'node:fs'
import {expect} from 'chai'
import {BIN, Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {diffOf} from '../../plugins/patch/test/support.ts'

/** Root reads anything, so the product runs as another user, in a namespace where the files are that user's. */
function checkedAsUser(project: Project, check: string) {
  const user = ['--unshare-user', '--uid', '65534', '--gid', '65534', '--dev-bind', '/', '/']
  const argv = [process.execPath, BIN, 'patch', 'apply', '-', '--yes', '--check', check]
  const input = diffOf('f', 'a\n', 'b\n')
  return spawnSync('bwrap', [...user, ...argv], {cwd: project.root, env: project.env, input, encoding: 'utf8'})
}

describe('--check in a project with odd files', () => {
  needsPrograms('bwrap', 'git', 'mkfifo')

  it('leaves out what cannot be copied and names it, and copies names that are not UTF-8', () => {
    const project = new Project({f: 'a\n'}).commit().write({locked: '', 'closed/x': '', 'listed/x': ''})
    const latin1 = (path: string) => Buffer.from(project.path(path), 'latin1')
    mkdirSync(latin1('d\xe9'))
    writeFileSync(latin1('d\xe9/caf\xe9'), 'found\n')
    symlinkSync(Buffer.from('d\xe9/caf\xe9', 'latin1'), project.path('link'))
    execFileSync('mkfifo', [project.path('pipe')])
    const modes = {locked: 0, closed: 0, listed: 0o400}
    for (const [path, mode] of Object.entries(modes)) chmodSync(project.path(path), mode)

    const {status, stderr} = checkedAsUser(project, 'grep b f && grep found link')
    for (const path of Object.keys(modes)) chmodSync(project.path(path), 0o700)
    expect([status, project.read('f')], stderr).to.eql([0, 'b\n'])
    for (const named of [
      'locked (unreadable)',
      'closed/ (unreadable)',
      'listed/x (unreadable)',
      'pipe (not a regular',
    ]) {
      expect(stderr).to.include(named)
    }
  })
})

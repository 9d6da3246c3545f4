import assert from 'node:assert/strict'
import {execFileSync} from 'node:child_process'
import {symlinkSync} from 'node:fs'
import {CliError} from '@terminal221b/contracts'
import {Project} from '../../../test/support/cli.ts'
import {judge} from '../src/private/policy/judge.ts'
import {RemoteDisk} from '../src/private/remote/remote-disk.ts'
import {FUNCTIONS, PREAMBLE} from '../src/private/remote/shell.ts'
import {hostSockets} from '../src/private/sandbox/host-sockets.ts'
import {filesIn, listAll} from '../src/private/sandbox/survey.ts'
import {localDisk, namesIn} from '../src/private/storage/disk.ts'
import {walk} from '../src/private/workspace/walk.ts'

const signal = new AbortController().signal

/** The remote's shell functions, run here. The link drops at the first script that matches `dropAt`. */
function shellDisk(dropAt = /$^/) {
  const scripts: string[] = []
  async function ask(script: string) {
    scripts.push(script)
    if (dropAt.test(script)) throw new CliError('offline', 'The link dropped.')
    const input = `${PREAMBLE}\n${FUNCTIONS}\nmark=MARK\n${script}`
    return execFileSync('/bin/sh', {input, encoding: 'utf8'})
      .split('MARK/')
      .map((part) => Buffer.from(part))
  }
  return {scripts, disk: new RemoteDisk({host: 'lab', ask})}
}

describe('a remote disk', () => {
  it('answers as the local one does, the first time that it is asked', async () => {
    const project = new Project({'a/file': 'text'})
    symlinkSync('a', project.path('link'))
    symlinkSync('nowhere', project.path('broken'))
    const answersOf = (disk: typeof localDisk) =>
      Promise.all(
        ['a', 'a/file', 'link', 'link/file', 'broken', 'absent', 'a/file/under'].map(async (name) => {
          const path = project.path(name)
          const file = await disk.measure(path)
          return [
            ...[await disk.realPath(path), await disk.linkTarget(path), await disk.permits(path, 'execute')],
            ...[(await disk.kindOf(path))?.isSymbolicLink(), (await disk.kindAt(path))?.isDirectory()],
            ...[file?.isFile && file.size, await namesIn(path, disk)],
          ]
        }),
      )
    assert.deepEqual(await answersOf(shellDisk().disk), await answersOf(localDisk))
  })

  it('sends together what is asked together, and asks nothing twice', async () => {
    const {disk, scripts} = shellDisk()
    await Promise.all([disk.realPath('/'), disk.kindOf('/'), disk.realPath('/')])
    await disk.kindOf('/')
    assert.deepEqual(scripts, ["real '/'; next\nkind '/'; next"])
  })

  it('takes one round trip for each level of folders, however many it has', async () => {
    const project = new Project(Object.fromEntries(Array.from({length: 300}, (_, index) => [`${index}/in/file`, ''])))
    const {disk, scripts} = shellDisk()
    assert.equal(filesIn(await listAll(project.root, disk)).length, 300)
    assert.equal(scripts.length, 3)
  })

  it('never lets a lost link pass for an empty or unreadable folder', async () => {
    const {root, home} = new Project({'.env': ''})
    const dropping = () => shellDisk(/^(list|bytes) /m).disk
    const offline = {code: 'offline'}
    await assert.rejects(listAll(root, dropping()), offline)
    await assert.rejects(walk(root, ['.'], {}, signal, dropping()), offline)
    await assert.rejects(hostSockets(dropping()), offline)
    await assert.rejects(judge('cat .e*', {root, cwd: root, home, policy: {}, disk: dropping()}), offline)
  })
})

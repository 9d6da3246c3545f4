import assert from 'node:assert/strict'
import {execFileSync} from 'node:child_process'
import {chmodSync, mkdirSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {LocalWorkspace} from '../../src/kit/src/private/workspace/local-workspace.ts'
import {usesSshd} from './support.ts'

const EVERY_BYTE = Buffer.from(Array.from({length: 70_000}, (_, index) => index % 256))
const ODD_NAMES = [
  '-rf',
  "it's",
  '$(touch x)',
  '`y`',
  'a b',
  '*',
  'new\nline',
  'ünï/çödé',
  'back\\slash',
  '!',
  '..dots',
]

for (const bare of [false, true]) {
  describe(`a remote workspace, with ${bare ? 'only BusyBox' : "Debian's tools"}`, () => {
    const remoteDesk = usesSshd({bare})

    it('lists what a local walk of the same folder does', async () => {
      const {far, start, relay} = await remoteDesk({
        ...Object.fromEntries(ODD_NAMES.map((name) => [name, name])),
        ...{'.gitignore': 'build/\n*.log\n', '.terminal221bignore': 'private/\n', '.git/info/exclude': 'mine\n'},
        ...{'src/.gitignore': '\uFEFF!keep.log\r\n', 'src/keep.log': '', 'src/deep/er/a.ts': '', 'src/deep/b.log': ''},
        ...{'build/out.js': '', 'private/plan.md': '', mine: '', 'docs/.terminal221bignore': 'a\n', 'docs/a': ''},
      })
      far.link('/etc', 'out')
      far.link('nowhere', 'src/dangling')
      mkdirSync(far.path('empty'))
      execFileSync('mkfifo', [far.path('pipe')])
      const {workspace} = await start()
      const local = new LocalWorkspace(far.real, new AbortController().signal)
      const exclude = (_: string, name: string) => (name === 'er' ? 'unwanted' : undefined)
      for (const options of [{}, {gitignore: false}, {exclude}, {paths: ['build', 'src/deep', 'docs/a', 'empty']}])
        assert.deepEqual(await workspace.walk(options), await local.walk(options))
      assert.ok((await workspace.walk()).files.includes('src/keep.log'))
      assert.deepEqual(
        [...(await workspace.ignoredAmong(['private/new', 'docs/a', 'docs/b']))],
        ['private/new', 'docs/a'],
      )
      await assert.rejects(workspace.walk({paths: ['absent']}), {code: 'not_found'})
      assert.equal(relay.connections, 1)
    })

    it('reads any bytes under any name', async () => {
      const names = Object.fromEntries(ODD_NAMES.map((name) => [name, name]))
      const {start, far} = await remoteDesk({...names, binary: EVERY_BYTE, empty: ''})
      const {workspace} = await start()
      const read = async (path: string, maxBytes?: number) => Buffer.from(await workspace.read(path, maxBytes))
      assert.deepEqual((await Promise.all(ODD_NAMES.map((name) => read(name)))).map(String), ODD_NAMES)
      assert.deepEqual(await read(`${far.folder}/binary`), EVERY_BYTE)
      assert.deepEqual(await read('binary', 300), EVERY_BYTE.subarray(0, 300))
      assert.equal((await read('empty')).length, 0)
    })

    it('follows no link, and leaves the folder by no path', async () => {
      const {far, start, sshd} = await remoteDesk({'src/a': 'a', locked: 'x'})
      writeFileSync(join(sshd.home, 'outside'), 'private')
      far.link('../outside', 'file-link')
      far.link('..', 'folder-link')
      chmodSync(far.path('locked'), 0)
      execFileSync('mkfifo', [far.path('pipe')])
      const {workspace} = await start()
      for (const path of ['file-link', 'folder-link/outside', '../outside', '/etc/passwd', 'a\0b']) {
        await assert.rejects(workspace.read(path), {code: 'path_refused'}, path)
        await assert.rejects(workspace.locate(path), {code: 'path_refused'}, path)
      }
      for (const path of ['src', 'pipe']) await assert.rejects(workspace.read(path), /not a regular file/)
      for (const path of ['absent', 'src/a/b']) await assert.rejects(workspace.read(path), {code: 'not_found'})
      await assert.rejects(workspace.read('locked'), /locked cannot be read on holmes@/)
    })
  })
}

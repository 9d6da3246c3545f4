import {readdirSync, readFileSync, symlinkSync} from 'node:fs'
import {execFileSync} from 'node:child_process'
import {mkdtempSync} from 'node:fs'
import {basename, join, relative} from 'node:path'
import type {Run} from '@terminal221b/contracts'
import runs from '../../src/kit/src/private/run.ts'
import {closesSessions, desk} from '../agent/support.ts'
import type {Reply} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {HOST, PROGRAMS, REMOTE_HOME, type Sshd, startSshd} from './sshd.ts'

/** Call inside `describe`. Gives a way to make a project on that server, with a local desk to work on it from. */
export function usesSshd(options?: Parameters<typeof startSshd>[0]) {
  let sshd: Sshd
  const started: Run[] = []
  needsPrograms(...PROGRAMS)
  before(async () => void (sshd = await startSshd(options)))
  after(() => sshd?.stop())
  closesSessions()
  afterEach(() => {
    for (const run of started.splice(0)) run.finish(0)
    if (sshd) Object.assign(sshd.relay, {down: false, onUpload: undefined, onDownload: undefined, connections: 0})
  })

  return async function remoteDesk(files: Record<string, string | Uint8Array>, ...replies: Reply[]) {
    const local = await desk({}, ...replies)
    const {project} = local
    project.env.PATH = sshd.PATH
    // Whatever carries this name to the remote shell has to quote it.
    const real = mkdtempSync(join(sshd.home, `-it's $(a) "b" `))
    const folder = `${REMOTE_HOME}/${basename(real)}`
    const workspace = `ssh://${HOST}:${sshd.relay.port}${folder}`
    const path = (file: string) => join(real, file)
    const far = {
      real,
      folder,
      path,
      write: (more: typeof files) => void project.write(more, real),
      read: (file: string) => readFileSync(path(file), 'utf8'),
      link: (target: string, file: string) => symlinkSync(target, path(file)),
      git: (...args: string[]) =>
        execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
          cwd: real,
          env: project.env,
          encoding: 'utf8',
          stdio: 'pipe',
        }),
      all: () =>
        readdirSync(real, {recursive: true, withFileTypes: true})
          .map((entry) => relative(real, join(entry.parentPath, entry.name)))
          .sort(),
    }
    far.write(files)

    async function start(address = workspace, signal = new AbortController().signal) {
      const {env, extensions} = local.context
      const warnings: string[] = []
      const terminal = {...local.context.terminal, interactive: false, warn: (text: string) => void warnings.push(text)}
      const request = {command: 'test', json: true, productVersion: '0', allowRemote: true}
      const run = await runs.start({...request, workspace: address, env, extensions, signal, terminal})
      started.push(run)
      return {...run, ...run.context, warnings}
    }
    const open: typeof local.open = (more, reply) => local.open({workspace, ...more}, reply)
    const flags = ['--ssh', HOST, '--ssh-port', String(sshd.relay.port), '--remote-dir', folder]
    return {...local, sshd, relay: sshd.relay, far, workspace, flags, open, start}
  }
}

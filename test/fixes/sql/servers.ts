import {type ChildProcess, execFile, spawn, type SpawnOptions} from 'node:child_process'
import {once} from 'node:events'
import {chownSync, existsSync, mkdtempSync, readdirSync, rmSync} from 'node:fs'
import {type AddressInfo, createServer} from 'node:net'
import {homedir, tmpdir} from 'node:os'
import {join} from 'node:path'
import {promisify} from 'node:util'
import {skipBecause} from '../../support/programs.ts'

export const DRIVERS = join(process.env.TOOLS ?? join(homedir(), '.cache/terminal221b-ci'), 'databases')
export const run = promisify(execFile)
export const env = {PATH: process.env.PATH}

export function needsInstalled(test: Mocha.Context, ...paths: string[]) {
  const missing = paths.find((path) => !existsSync(path))
  if (missing) skipBecause(test, `${missing} is not there. A script in .ci/install provides it.`)
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const {port} = server.address() as AddressInfo
  server.close()
  return port
}

async function started(program: string, args: string[], ready: RegExp, options: SpawnOptions = {}) {
  const child = spawn(program, args, {env, ...options})
  let log = ''
  await new Promise<void>((resolve, reject) => {
    const read = (data: Buffer) => ready.test((log += data.toString())) && resolve()
    child.stdout!.on('data', read)
    child.stderr!.on('data', read)
    child.on('error', reject).on('exit', () => reject(new Error(log)))
  })
  return child
}

const SERVERS = {
  async postgres(test: Mocha.Context, folder: string, port: number) {
    needsInstalled(test, '/usr/lib/postgresql')
    const bin = join('/usr/lib/postgresql', readdirSync('/usr/lib/postgresql').at(-1)!, 'bin')
    const user = process.getuid?.() === 0 ? {uid: 65534, gid: 65534} : undefined
    if (user) chownSync(folder, user.uid, user.gid)
    const options = {env, cwd: folder, ...user}
    await run(join(bin, 'initdb'), ['-D', 'data', '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options)
    const args = ['-D', 'data', '-F', '-h', '127.0.0.1', '-p', String(port), '-k', '']
    return started(join(bin, 'postgres'), args, /ready to accept/, options)
  },
  mysql(test: Mocha.Context, folder: string, port: number) {
    needsInstalled(test, '/usr/sbin/mariadbd')
    const own = [`--datadir=${folder}`, `--socket=${folder}/socket`, '--bind-address=127.0.0.1', `--port=${port}`]
    const light = ['--skip-grant-tables', '--skip-innodb', '--default-storage-engine=Aria', '--user=root']
    return started('/usr/sbin/mariadbd', ['--no-defaults', ...own, ...light], /ready for connections/)
  },
  mongodb(test: Mocha.Context, folder: string, port: number) {
    const program = join(DRIVERS, 'mongodb/bin/mongod')
    needsInstalled(test, program)
    const args = ['--dbpath', folder, '--bind_ip', '127.0.0.1', '--port', String(port), '--nounixsocket']
    return started(program, args, /Waiting for connections/)
  },
}

/** Call inside `describe`. The server is on loopback while its tests run. */
export function serverOf(kind: keyof typeof SERVERS) {
  const server = {port: 0}
  let folder: string | undefined
  let child: ChildProcess | undefined
  before(async function () {
    folder = mkdtempSync(join(tmpdir(), `${kind}-`))
    server.port = await freePort()
    child = await SERVERS[kind](this, folder, server.port)
  })
  after(async () => {
    if (child?.kill(kind === 'postgres' ? 'SIGQUIT' : 'SIGKILL')) await once(child, 'exit')
    if (folder) rmSync(folder, {recursive: true, force: true})
  })
  return server
}

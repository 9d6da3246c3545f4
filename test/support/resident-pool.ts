import {type ChildProcess, fork} from 'node:child_process'
import {readFileSync, rmSync, writeFileSync} from 'node:fs'
import {devNull} from 'node:os'
import {join} from 'node:path'
import {type CommandLine, type Outcome, outcomeOf} from './command-line.ts'
import {scratchFolder} from './scratch.ts'

const MAX_IDLE = 4
const idle: ChildProcess[] = []

function setWaitedFor(resident: ChildProcess, isWaitedFor: boolean) {
  for (const handle of [resident, resident.channel]) handle?.[isWaitedFor ? 'ref' : 'unref']()
}

const startResident = () =>
  fork(join(import.meta.dirname, 'resident.cjs'), {
    cwd: '/',
    env: {},
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })

/** Runs a command line of the built product in a process that may have run others. Those that overlap get one each. */
export async function runInResident({input, ...line}: CommandLine): Promise<Outcome> {
  const folder = scratchFolder()
  const [stdin, stdout, stderr] = ['in', 'out', 'err'].map((name) => join(folder, name))
  if (input !== undefined) writeFileSync(stdin, input)

  const resident = idle.pop() ?? startResident()
  setWaitedFor(resident, true)
  const code = await new Promise<number | null>((resolve, reject) => {
    // It exits, rather than answers, if the command left anything behind.
    resident.on('message', resolve).on('exit', resolve).on('error', reject)
    resident.send({...line, streams: [input === undefined ? devNull : stdin, stdout, stderr]})
  })
  for (const event of ['message', 'exit', 'error']) resident.removeAllListeners(event)
  if (resident.exitCode === null && resident.signalCode === null) {
    setWaitedFor(resident, false)
    if (idle.push(resident) > MAX_IDLE) idle.shift()!.disconnect()
  }

  const outcome = outcomeOf(code, readFileSync(stdout), readFileSync(stderr))
  rmSync(folder, {recursive: true})
  return outcome
}

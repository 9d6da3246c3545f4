import {spawn} from 'node:child_process'
import {createRequire} from 'node:module'
import {createInterface} from 'node:readline'
import type {Duplex} from 'node:stream'
import {CliError, hasCode, type RunContext, type ScanRequest} from '@terminal221b/contracts'
import {
  type Answer,
  CHANNEL,
  decode,
  encode,
  errorOf,
  failureOf,
  type Job,
  type Question,
  type ScannerTraits,
} from './protocol.ts'

const SERVICES: readonly string[] = [
  'journal',
  'workspace',
  'outbound',
  'commands',
  'processes',
  'terminal',
  'extensions',
] satisfies (keyof RunContext)[]

async function answer({path, args}: Question, members: object, signal: AbortSignal): Promise<string> {
  let wasPromised = false
  try {
    const name = path.at(-1) ?? ''
    const owner = path.slice(0, -1).reduce((outer, step) => Reflect.get(outer, step), members)
    const member = Reflect.get(owner, name)
    if (!args) {
      const isService = path.length === 2 && SERVICES.includes(name)
      return encode(
        typeof member === 'function' ? {remote: 'method'} : isService ? {remote: 'service'} : {value: member},
      )
    }
    // A program that the scanner started must end when the scanner does.
    const result = member.apply(
      owner,
      path[1] === 'processes' && name === 'run' ? args.with(2, {...(args[2] as object), signal}) : args,
    )
    wasPromised = result instanceof Promise
    return encode({value: await result, wasPromised})
  } catch (error) {
    return encode({failure: failureOf(error), wasPromised} satisfies Answer)
  }
}

function endGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL')
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error
  }
}

/**
 * Runs a scanner in a process of its own, with this run's context a message away. Nothing in one process could stop a
 * busy loop, or keep `process.exit` and `console.log` from spoiling the scan. It is no sandbox: the rights are the same.
 */
export async function scanInChild(
  id: string,
  {signal, progress, ...target}: ScanRequest,
  isWanted: (traits: ScannerTraits) => boolean,
  context: RunContext,
): Promise<{report: unknown; canFix: boolean} | undefined> {
  const {extensions, env, terminal} = context
  // Every plugin inlines this module, but only the kit's package holds the child's program.
  const program = createRequire(extensions.origin('runs', 'kit').url).resolve('#scanner-child')
  signal.throwIfAborted()
  const child = spawn(process.execPath, [program, extensions.origin('scanners', id).url], {
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  })
  for (const output of [child.stdout, child.stderr]) {
    output?.setEncoding('utf8').on('data', (text: string) => terminal.note(context.outbound.redact(text).text))
  }

  const stop = (): void => {
    endGroup(child.pid)
    for (const stream of child.stdio) stream?.destroy()
  }
  return new Promise<{report: unknown; canFix: boolean} | undefined>((resolve, reject) => {
    let accepted: ScannerTraits | undefined
    const job: Job = {
      begin(traits) {
        accepted = isWanted(traits) ? traits : undefined
        return accepted && target
      },
      progress,
      finish: (report) => resolve(accepted && {report, canFix: accepted.canFix}),
      fail: (failure) => reject(errorOf(failure)),
    }
    const channel = child.stdio[CHANNEL] as Duplex
    // A broken channel means that the child has gone, which its exit reports better.
    createInterface({input: channel})
      .on('error', () => undefined)
      .on('line', (line) => {
        const reply = async (): Promise<boolean> => channel.write(await answer(decode(line), {job, context}, signal))
        reply().catch(reject)
      })
    child.on('error', reject).on('exit', (status, killedBy) => {
      reject(new CliError('plugin_broken', `It exited (${killedBy ?? `status ${status}`}) without answering.`))
    })
    signal.addEventListener('abort', () => {
      stop()
      reject(signal.reason)
    })
  }).finally(stop)
}

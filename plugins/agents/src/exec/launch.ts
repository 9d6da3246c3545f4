import {type ChildProcess, spawn} from 'node:child_process'
import {once} from 'node:events'
import {closeSync, fstatSync} from 'node:fs'
import {constants} from 'node:os'
import type {Readable} from 'node:stream'
import {StringDecoder} from 'node:string_decoder'
import {setImmediate as nextTurn, setTimeout as sleep} from 'node:timers/promises'
import {isatty} from 'node:tty'
import {type Environment, hasCode} from '@terminal221b/contracts'
import {openPipes} from '@terminal221b/kit/processes'

export interface Launch {
  readonly argv: readonly string[]
  readonly env: Environment
  /** Without it, the program gets our own stdout and stderr. */
  readonly onOutput?: (text: string, stream: string) => void
  readonly passOn: boolean
}

export interface ExitStatus {
  readonly status: number
  readonly signal?: NodeJS.Signals
  /** Why the program never started. */
  readonly failure?: string
  /** A process that it left running still had its output open. */
  readonly outlived?: boolean
}

const DRAIN_MS = 500
const KEYBOARD_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT']
const SIGNALS: readonly NodeJS.Signals[] = [...KEYBOARD_SIGNALS, 'SIGTERM', 'SIGHUP']

/** What a signal means is for the program to say, so the host's own handling is set aside until it has ended. */
function lendSignals(child: ChildProcess): () => void {
  const atTerminal = [0, 1, 2].some(isatty)
  const forward = (name: NodeJS.Signals): void => {
    // A terminal has sent these to the program already.
    if (!atTerminal || !KEYBOARD_SIGNALS.includes(name)) child.kill(name)
  }
  const restorers = SIGNALS.map((name) => {
    const listeners = process.listeners(name)
    process.on(name, forward)
    for (const listener of listeners) process.off(name, listener)
    return () => {
      for (const listener of listeners) process.on(name, listener)
      process.off(name, forward)
    }
  })
  return () => restorers.forEach((restore) => restore())
}

/** Where both streams go to one place, one pipe for both keeps their order. */
function goToOnePlace(): boolean {
  const out = fstatSync(1)
  const err = fstatSync(2)
  return out.dev === err.dev && out.ino === err.ino
}

function relay(reader: Readable, name: 'stdout' | 'stderr', {onOutput, passOn}: Launch): void {
  const decoder = new StringDecoder()
  reader.on('data', (chunk: Buffer) => onOutput?.(decoder.write(chunk), name))
  if (!passOn) return
  // The bytes are data, and go out exactly. If their reader goes away, the program finds that out as it would have.
  const {stdout, stderr} = process // eslint-disable-line no-restricted-properties
  const output = name === 'stdout' ? stdout : stderr
  reader.pipe(output, {end: false})
  output.once('error', () => reader.destroy())
}

/** Runs the user's own program with no shell, no sandbox, and our stdin, environment and folder. */
export async function launch(options: Launch): Promise<ExitStatus> {
  const [program = '', ...args] = options.argv
  const pipes = options.onOutput && openPipes()
  const writers = pipes?.map(({writer}) => writer)
  const [out, err] = writers ?? (options.onOutput ? (['pipe', 'pipe'] as const) : [1, 2])
  const stdio = [0, out, writers && (!options.passOn || goToOnePlace()) ? out : err]
  const readers: Readable[] = pipes?.map(({reader}) => reader) ?? []
  let restoreSignals: (() => void) | undefined
  try {
    const child = spawn(program, args, {env: options.env, stdio})
    restoreSignals = lendSignals(child)
    for (const writer of writers ?? []) closeSync(writer)
    if (child.stdout && child.stderr) readers.push(child.stdout, child.stderr)
    readers.forEach((reader, index) => relay(reader, index === 0 ? 'stdout' : 'stderr', options))
    const drained = Promise.allSettled(readers.map((reader) => once(reader, 'close')))

    const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals]
    // What the program wrote before it ended fits in the pipe, and must not wait for a slow reader.
    const unpause = setInterval(() => readers.forEach((reader) => reader.resume()), 10)
    const outlived = await Promise.race([drained.then(() => false), sleep(DRAIN_MS).then(() => nextTurn(true))])
    clearInterval(unpause)
    return signal === null ? {status: code, outlived} : {status: 128 + constants.signals[signal], signal, outlived}
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return {status: 127, failure: `${program} was not found.`}
    if (hasCode(error, 'EACCES', 'ENOEXEC')) return {status: 126, failure: `${program} cannot be executed.`}
    throw error
  } finally {
    restoreSignals?.()
    for (const reader of readers) reader.destroy()
  }
}

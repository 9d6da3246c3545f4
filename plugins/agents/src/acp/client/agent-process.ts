import {type ChildProcessWithoutNullStreams, spawn} from 'node:child_process'
import {Readable, Writable} from 'node:stream'
import {setTimeout as sleep} from 'node:timers/promises'
import {stripVTControlCharacters} from 'node:util'
import {ndJsonStream, type Stream} from '@agentclientprotocol/sdk'
import {CliError, type Environment, type RunContext} from '@terminal221b/contracts'
import {environmentFor, OutputBuffer} from '@terminal221b/kit/processes'
import {KB} from '@terminal221b/kit/text'
import type {Definition} from './definition.ts'

const DEPTH = 'TERMINAL221B_ACP_DEPTH'
const MAX_DEPTH = 3
const KEPT_ERROR_BYTES = 16 * KB
const QUOTED_LINES = 5
const GRACE_MS = 1000

function environmentOf({name, env, passEnv = []}: Definition, context: RunContext): Environment {
  // Our own `serve-acp`, with itself as its model, would start copies without end.
  const depth = (Number(context.env[DEPTH]) || 0) + 1
  if (depth > MAX_DEPTH) throw new CliError('limit_exceeded', `The agent ${name} keeps starting further agents.`)
  const passed = Object.fromEntries(passEnv.map((variable) => [variable, context.env[variable]]))
  return {...environmentFor('standard', context), ...passed, ...env, [DEPTH]: String(depth)}
}

/** An agent's program. It is not sandboxed: it needs the network and its own login. */
export class AgentProcess {
  readonly stream: Stream
  /** How it ended, in words. */
  readonly ended: Promise<string>
  readonly #child: ChildProcessWithoutNullStreams
  readonly #errors = new OutputBuffer(KEPT_ERROR_BYTES)
  #isStopping = false

  constructor(definition: Definition, context: RunContext) {
    const child = spawn(definition.program, definition.args ?? [], {
      // Started in the project, `npx` and the like would run whatever the project has put there.
      cwd: context.directories.home,
      env: environmentOf(definition, context),
      detached: process.platform !== 'win32',
    })
    this.#child = child
    child.stdin.on('error', () => {})
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.#errors.add(text))
    const kill = (): void => this.#signal('SIGKILL')
    process.on('exit', kill)
    child.on('exit', kill)
    this.ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(`could not be started (${error.message})`))
      child.on('close', (status, signal) => resolve(signal ? `was ended by ${signal}` : `exited with status ${status}`))
    }).finally(() => process.off('exit', kill))
    this.stream = ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>)
  }

  /** The last lines of its stderr. */
  lastWords(redact: (text: string) => string): string[] {
    const lines = redact(stripVTControlCharacters(this.#errors.text)).split('\n')
    return lines.filter((line) => line.trim()).slice(-QUOTED_LINES)
  }

  /** Gives it a moment to tidy up. Whatever it started in its process group goes with it. */
  async stop(): Promise<void> {
    if (!this.#isStopping) this.#signal('SIGTERM')
    this.#isStopping = true
    const hasEnded = await Promise.race([this.ended, sleep(GRACE_MS, undefined, {ref: false})])
    if (!hasEnded) this.#signal('SIGKILL')
  }

  #signal(signal: NodeJS.Signals): void {
    const {pid} = this.#child
    try {
      if (pid) process.kill(process.platform === 'win32' ? pid : -pid, signal)
    } catch {
      // It has already gone.
    }
  }
}

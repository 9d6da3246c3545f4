import {posix} from 'node:path'
import {CliError} from '@terminal221b/contracts'
import type {Disk, Entry, Kind} from '../storage/disk.ts'
import {MB} from '../text/sizes.ts'
import type {Link} from './link.ts'
import {call, measureOf} from './shell.ts'

const MAX_READ_BYTES = 16 * MB
const QUESTIONS_AT_ONCE = 2000
/** A round for each level of folders, and no path has this many. */
const MAX_ROUNDS = 4096
const NOTHING = Buffer.alloc(0)

class RemoteEntry implements Entry {
  readonly name: string
  readonly #letter: string

  /** As the shell's `kind` prints it, followed by the name. */
  constructor(row: string) {
    this.#letter = row.charAt(0)
    this.name = row.slice(1)
  }

  isFile(): boolean {
    return this.#letter === 'f'
  }
  isDirectory(): boolean {
    return this.#letter === 'd'
  }
  isSymbolicLink(): boolean {
    return this.#letter === 'l'
  }
  isSocket(): boolean {
    return this.#letter === 's'
  }
  isFIFO(): boolean {
    return this.#letter === 'p'
  }
}

const lineIn = (answer: Buffer): string | undefined => answer.toString().slice(0, -1) || undefined

/**
 * Lets code that reads a disk synchronously read a remote one, so that each rule has one implementation. A question
 * that has no answer yet is noted and told "nothing there". `settle` then fetches all the noted answers in one round
 * trip and runs the code again, until it asks nothing new. Answers are kept, so make a new one for each look.
 */
export class RemoteDisk implements Disk {
  /** What `stage` was given, for whoever starts the command to send. */
  readonly staged = new Map<string, {contents: string | Uint8Array; mode?: number}>()
  readonly #link: Link
  readonly #signal: AbortSignal | undefined
  readonly #answers = new Map<string, Buffer>()
  readonly #unanswered = new Set<string>()

  constructor(link: Link, signal?: AbortSignal) {
    this.#link = link
    this.#signal = signal
  }

  /** Only a run that had every answer counts, whether it returns or throws. */
  async settle<T>(work: () => T | Promise<T>): Promise<T> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      try {
        const result = await work()
        if (this.#unanswered.size === 0) return result
      } catch (error) {
        if (this.#unanswered.size === 0) throw error
      }
      await this.#fetch()
    }
    throw new CliError('limit_exceeded', `The folders on ${this.#link.host} are nested too deeply.`)
  }

  /** What a command that changes nothing prints. */
  outputOf(command: string): Buffer {
    const answer = this.#answers.get(command)
    if (!answer) this.#unanswered.add(command)
    return answer ?? NOTHING
  }

  kindOf(path: string): Kind | undefined {
    const letter = this.outputOf(call('kind', path)).toString()
    return letter ? new RemoteEntry(letter) : undefined
  }

  realPath(path: string): string | undefined {
    const real = lineIn(this.outputOf(call('real', path)))
    return real && posix.normalize(real)
  }

  linkTarget(path: string): string | undefined {
    return lineIn(this.outputOf(call('target', path)))
  }

  permits(path: string, access: 'write' | 'execute'): boolean {
    return this.outputOf(call('may', access === 'write' ? '-w' : '-x', path)).length > 0
  }

  entriesOf(folder: string): Entry[] {
    const path = folder.replace(/(?<=.)\/$/, '')
    // A survey asks this next, and should not need a round trip of its own for it.
    this.permits(path, 'execute')
    const rows = this.#contents(call('list', path), path).toString().split('/')
    return rows.map((row) => new RemoteEntry(row)).filter(({name}) => !/^\.{0,2}$/.test(name))
  }

  measure(path: string): {size: number; mode: number} {
    return measureOf(this.outputOf(call('about', path)).toString()) ?? {size: 0, mode: 0}
  }

  read(path: string): Uint8Array {
    const bytes = this.#contents(call('bytes', path, String(MAX_READ_BYTES + 1)), path)
    if (bytes.length > MAX_READ_BYTES) throw new CliError('limit_exceeded', `${path} is too large.`)
    return bytes
  }

  stage(path: string, contents: string | Uint8Array, mode?: number): void {
    this.staged.set(path, {contents, mode})
  }

  #contents(command: string, path: string): Buffer {
    const answer = this.outputOf(command)
    if (answer.toString('latin1', 0, 1) === '+') return answer.subarray(1)
    const code = answer.length === 0 ? 'ENOENT' : 'EACCES'
    throw Object.assign(new Error(`${code}: cannot read ${path} on ${this.#link.host}`), {code, syscall: 'open'})
  }

  async #fetch(): Promise<void> {
    const questions = [...this.#unanswered]
    this.#unanswered.clear()
    const batches = Array.from({length: Math.ceil(questions.length / QUESTIONS_AT_ONCE)}, (_, index) =>
      questions.slice(index * QUESTIONS_AT_ONCE, (index + 1) * QUESTIONS_AT_ONCE),
    )
    await Promise.all(
      batches.map(async (batch) => {
        const parts = await this.#link.ask(batch.map((question) => `${question}; next`).join('\n'), this.#signal)
        for (const [index, question] of batch.entries()) this.#answers.set(question, parts[index] ?? NOTHING)
      }),
    )
  }
}

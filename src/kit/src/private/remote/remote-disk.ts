import {posix} from 'node:path'
import {setImmediate} from 'node:timers/promises'
import {CliError} from '@terminal221b/contracts'
import type {Disk, Entry, FileInfo, Kind} from '../storage/disk.ts'
import {MB} from '../text/sizes.ts'
import {decodeBytes} from '../text/stray-bytes.ts'
import type {SshLink} from './ssh-link.ts'
import {call, measureOf} from './shell.ts'

const MAX_READ_BYTES = 16 * MB
const QUESTIONS_AT_ONCE = 2000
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

const lineIn = (answer: Buffer): string | undefined => decodeBytes(answer).slice(0, -1) || undefined
const kindIn = (answer: Buffer): Kind | undefined =>
  answer.length > 0 ? new RemoteEntry(answer.toString()) : undefined

/** Questions that go to the host in one script. */
interface Batch {
  readonly questions: string[]
  readonly answers: Promise<Buffer[]>
}

/**
 * The questions that are asked in one turn of the event loop travel together. Answers are kept, so make a new one
 * whenever the files may have changed.
 */
export class RemoteDisk implements Disk {
  /** A whole level of folders costs one round trip. */
  readonly foldersAtOnce = Infinity
  readonly #link: Pick<SshLink, 'host' | 'ask'>
  readonly #signal: AbortSignal | undefined
  readonly #answers = new Map<string, Promise<Buffer>>()
  #unsent: Batch | undefined

  constructor(link: Pick<SshLink, 'host' | 'ask'>, signal?: AbortSignal) {
    this.#link = link
    this.#signal = signal
  }

  /** What a command that changes nothing prints. */
  outputOf(command: string): Promise<Buffer> {
    const answer = this.#answers.get(command) ?? this.#enqueue(command)
    this.#answers.set(command, answer)
    return answer
  }

  async kindOf(path: string): Promise<Kind | undefined> {
    return kindIn(await this.outputOf(call('kind', path)))
  }

  async kindAt(path: string): Promise<Kind | undefined> {
    return kindIn(await this.outputOf(call('kind_at', path)))
  }

  async measure(path: string): Promise<FileInfo | undefined> {
    return measureOf((await this.outputOf(call('about', path))).toString())
  }

  async realPath(path: string): Promise<string | undefined> {
    const real = lineIn(await this.outputOf(call('real', path)))
    return real && posix.normalize(real)
  }

  async linkTarget(path: string): Promise<string | undefined> {
    return lineIn(await this.outputOf(call('target', path)))
  }

  async permits(path: string, access: 'write' | 'execute'): Promise<boolean> {
    return (await this.outputOf(call('may', access === 'write' ? '-w' : '-x', path))).length > 0
  }

  async entriesOf(folder: string): Promise<Entry[]> {
    const path = folder.replace(/(?<=.)\/$/, '')
    const rows = decodeBytes(await this.#contents(call('list', path), path)).split('/')
    return rows.map((row) => new RemoteEntry(row)).filter(({name}) => !/^\.{0,2}$/.test(name))
  }

  async read(path: string): Promise<Uint8Array> {
    const bytes = await this.#contents(call('bytes', path, String(MAX_READ_BYTES + 1)), path)
    if (bytes.length > MAX_READ_BYTES) throw new CliError('limit_exceeded', `${path} is too large.`)
    return bytes
  }

  async #contents(command: string, path: string): Promise<Buffer> {
    const answer = await this.outputOf(command)
    if (answer.toString('latin1', 0, 1) === '+') return answer.subarray(1)
    const code = answer.length === 0 ? 'ENOENT' : 'EACCES'
    throw Object.assign(new Error(`${code}: cannot read ${path} on ${this.#link.host}`), {code, syscall: 'open'})
  }

  async #enqueue(question: string): Promise<Buffer> {
    if (!this.#unsent || this.#unsent.questions.length === QUESTIONS_AT_ONCE) this.#unsent = this.#newBatch()
    const {questions, answers} = this.#unsent
    const index = questions.push(question) - 1
    return (await answers)[index] ?? NOTHING
  }

  #newBatch(): Batch {
    const questions: string[] = []
    const answers = setImmediate().then(() => {
      if (this.#unsent?.questions === questions) this.#unsent = undefined
      return this.#link.ask(questions.map((question) => `${question}; next`).join('\n'), this.#signal)
    })
    return {questions, answers}
  }
}

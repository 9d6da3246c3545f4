import {existsSync} from 'node:fs'
import {counted, oneLine, type RunContext} from '@terminal221b/contracts'
import {findSecretsToRedact} from '../../secrets/find-secrets.ts'
import {decodeText, isBinary, markedEncoding} from '../../text/decode.ts'
import {formatBytes, MB} from '../../text/sizes.ts'
import {isSecretFile} from '../../workspace/secret-files.ts'
import type {Redactor} from '../redactor.ts'
import type {ChangedFiles} from './changed-files.ts'
import {CleanFiles} from './clean-files.ts'
import {noteLarge, progressPath, recentlyFound, recordFound} from './recent-search.ts'
import {type FileSource, type ListedFile, MAX_FILES, urgencyOf} from './source.ts'

export {localSource} from './local-source.ts'

const MAX_FILE_BYTES = 16 * MB
/** Enough to tell whether a file that is too large is text. */
const SNIFFED_BYTES = 8000
/** A larger workspace takes long enough to list that steps which follow each other at once share one listing. */
const ALWAYS_LISTED = 1000
const FRESH_MS = 1000

export interface Searched {
  readonly folder: string
  readonly source: FileSource
  /** The config's rules as text. Undefined if the user has no secret rules, there or elsewhere. */
  readonly ownRules: string | undefined
}

/** Reads a workspace's files for their secrets, and after that only those that have changed. */
export class WorkspaceSearch {
  readonly #context: RunContext
  readonly #redactor: Redactor
  readonly #source: FileSource
  readonly #folder: string
  readonly #ownRules: string | undefined
  #clean: CleanFiles | undefined
  readonly #stampByPath = new Map<string, string>()
  readonly #holding = new Set<string>()
  readonly #said = new Map<string, string>()
  #queue: Promise<unknown> = Promise.resolve()
  #waiting: Promise<void> | undefined
  #freshUntil = 0
  #isLarge = false
  #changes: ChangedFiles | undefined
  /** Those that the last search left unread. */
  #overdue: string[] = []

  constructor({folder, source, ownRules}: Searched, redactor: Redactor, context: RunContext) {
    this.#context = context
    this.#redactor = redactor
    this.#source = source
    this.#folder = folder
    this.#ownRules = ownRules
  }

  async catchUp(changed: boolean): Promise<void> {
    if (!changed && performance.now() < this.#freshUntil) return
    // A search that is under way may have passed the file that changed. All who come meanwhile share the next one.
    this.#waiting ??= this.#queue.then(() => this.#search())
    this.#queue = this.#waiting.catch(() => this.#changes?.forget())
    await this.#waiting
  }

  /** For a run that is one of many in a minute: in a large workspace, one of them lists it for all. */
  async catchUpQuickly(): Promise<void> {
    const {directories} = this.#context
    const found = recentlyFound(this.#folder, directories)
    if (found) {
      const files = (await this.#source.list(found)).filter(({size}) => size <= MAX_FILE_BYTES)
      for await (const [file, bytes] of this.#source.read(files)) if (bytes) this.#take(file, bytes)
      return
    }
    await this.catchUp(false)
    if (this.#freshUntil > 0) recordFound([...this.#holding], this.#folder, directories)
  }

  async #search(): Promise<void> {
    this.#waiting = undefined
    const {files, isWhole} = await this.#list()
    if (files.length > MAX_FILES)
      this.#say('files', `The workspace has over ${counted(MAX_FILES, 'file')}, and the deepest were not searched`)
    if (isWhole) this.#clean ??= new CleanFiles(this.#folder, this.#rulesAmong(files), this.#context)
    const unread = files
      .filter(({path, stamp}) => !this.#clean?.has(stamp) && this.#stampByPath.get(path) !== stamp)
      .map((file) => ({file, urgency: urgencyOf(file.path)}))
      .sort((a, b) => a.urgency - b.urgency)
      .map(({file}) => file)
    const tooLarge = new Set(unread.filter(({size}) => size > MAX_FILE_BYTES).map(({path}) => path))
    const wanted = unread.map((file) => (tooLarge.has(file.path) ? {...file, size: SNIFFED_BYTES} : file))

    let bytesRead = 0
    let filesRead = 0
    for await (const [file, bytes] of this.#source.read(wanted)) {
      if (bytes && tooLarge.has(file.path) && !isBinary(bytes)) {
        this.#say(
          'size',
          `${oneLine(file.path)} and any other file over ${formatBytes(MAX_FILE_BYTES)} were not searched`,
        )
        this.#stampByPath.set(file.path, file.stamp)
      } else if (bytes) this.#take(file, bytes)
      filesRead++
      if ((bytesRead += bytes?.length ?? 0) > this.#source.bytesAtOnce) break
    }
    if (filesRead < wanted.length)
      this.#say('bytes', `${counted(wanted.length - filesRead, 'file')} of this large workspace are yet to be searched`)
    this.#overdue = wanted.filter(({isUnsettled}, index) => index >= filesRead || isUnsettled).map(({path}) => path)
    if (isWhole) this.#clean?.save(files.map(({stamp}) => stamp))
    const gaps = [...this.#said].filter(([subject]) => subject !== 'bytes')
    this.#changes?.save({toRead: [...this.#holding, ...this.#overdue], gaps})
    this.#freshUntil = this.#isLarge ? performance.now() + FRESH_MS : 0
  }

  /** In a large workspace of this machine, only what has changed since the last search. */
  async #list(): Promise<{files: ListedFile[]; isWhole: boolean}> {
    const {workspace, directories} = this.#context
    const canFollow = this.#folder === workspace.root && !workspace.remote
    if (canFollow && !this.#changes && (this.#isLarge ||= existsSync(progressPath(this.#folder, directories))))
      this.#changes = new (await import('./changed-files.ts')).ChangedFiles(this.#context, this.#ownRules !== undefined)
    const since = await this.#changes?.next()
    if (since) {
      for (const [subject, gap] of since.gaps) this.#say(subject, gap)
      const paths = new Set([...since.toRead, ...this.#overdue])
      return {files: await this.#source.list([...paths].slice(0, MAX_FILES + 1)), isWhole: false}
    }
    const files = await this.#source.list()
    this.#isLarge ||= files.length > ALWAYS_LISTED
    if (canFollow && this.#isLarge && !this.#changes) noteLarge(this.#folder, directories)
    return {files, isWhole: true}
  }

  /** A `.gitleaks.toml` may extend any other TOML file. */
  #rulesAmong(files: readonly ListedFile[]): string {
    if (this.#ownRules === undefined) return ''
    return [this.#ownRules, ...files.filter(({path}) => path.endsWith('.toml')).map(({stamp}) => stamp)].join()
  }

  #take({path, stamp, isUnsettled}: ListedFile, bytes: Buffer): void {
    const isClean = isBinary(bytes) || !this.#learn(path, bytes)
    if (!isClean) this.#holding.add(path)
    if (isUnsettled) return
    if (isClean) this.#clean?.add(stamp)
    else this.#stampByPath.set(path, stamp)
  }

  /** Whether the file holds a secret, or is there to hold one. */
  #learn(path: string, bytes: Buffer): boolean {
    if (isSecretFile(path)) {
      this.#redactor.learn(decodeText(bytes), path)
      return true
    }
    // Decoding costs more than the search, and nearly every file is clean.
    const isPlain = this.#ownRules === undefined && markedEncoding(bytes) === null
    if (isPlain && findSecretsToRedact(bytes.toString('latin1'), path).length === 0) return false
    return this.#redactor.learn(decodeText(bytes), path).length > 0
  }

  #say(subject: string, gap: string): void {
    if (this.#said.has(subject)) return
    this.#said.set(subject, gap)
    this.#context.terminal.warn(`${gap} for secrets. A value from there is redacted only where a rule recognises it.`)
  }
}

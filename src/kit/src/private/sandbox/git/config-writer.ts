// A repository's config is never writable in the sandbox. The shim lets git change a private copy, and leaves the
// copy's text from before and after in an inbox. Only settings that are vetted here reach the real file, never bytes.
import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import {isAbsolute, join, resolve} from 'node:path'
import {CliError, hasCode, messageOf, oneLine} from '@terminal221b/contracts'
import {eventualPath, isWithin, orUndefined, unreadable} from '../../storage/disk.ts'
import {MB} from '../../text/sizes.ts'
import type {CommandHost} from '../command-host.ts'
import {isHarmless, isListedKey, kindOfKey, localRepositoryIn, namesRepository} from './config-rules.ts'

type Settings = Map<string, string[]>

export interface WritableConfigs {
  /** The git folders whose config may be changed. */
  readonly folders: readonly string[]
  /** Where a relative path in the config starts from. */
  readonly workTrees: readonly string[]
  isWritable(path: string): boolean
}

/** A config as it was when the command began. */
interface Original {
  readonly path: string
  readonly identity: string
  readonly text: Buffer
}

const POLL_MS = 15
const MAX_CHANGED_KEYS = 1000
const CURE = 'No setting allows that: run the command yourself, outside the sandbox.'

const refusal = (reason: string): CliError => new CliError('refused', oneLine(reason))
const isSame = (a: readonly string[] = [], b: readonly string[] = []): boolean =>
  a.length === b.length && a.every((value, index) => value === b[index])
const changedKeys = (before: Settings, after: Settings): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((key) => !isSame(before.get(key), after.get(key)))

/** The command could have left a link or a pipe there. */
function readPlainFile(path: string): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = fstatSync(descriptor)
    if (!stats.isFile() || stats.size > MB) throw refusal('The request is not a small file.')
    return readFileSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** An inode's number is used again as soon as it is free. */
function identityOf(path: string): string {
  const {ino, birthtimeMs} = statSync(path)
  return `${ino} ${birthtimeMs}`
}

/** A rename would detach the mount that guards the file. The padding leaves no tail of the old text for a moment. */
function overwrite(path: string, text: Buffer): void {
  const descriptor = openSync(path, constants.O_WRONLY | constants.O_NOFOLLOW)
  try {
    const padding = Buffer.alloc(Math.max(0, fstatSync(descriptor).size - text.length), '\n')
    writeSync(descriptor, Buffer.concat([text, padding]))
    ftruncateSync(descriptor, text.length)
  } finally {
    closeSync(descriptor)
  }
}

/** Answers the shim's requests for one command. */
export class ConfigWriter {
  /** The command writes in the one, and can only read the other. */
  readonly inbox: string
  readonly answers: string
  readonly warnings = new Set<string>()
  readonly #draft: string
  readonly #originals: Original[]
  readonly #configs: WritableConfigs
  readonly #host: CommandHost

  constructor(scratch: string, configs: WritableConfigs, host: CommandHost) {
    this.inbox = join(scratch, 'git-inbox')
    this.answers = join(scratch, 'git-answers')
    this.#draft = join(scratch, 'git-draft')
    this.#configs = configs
    this.#host = host
    this.#originals = configs.folders
      .map((folder) => join(folder, 'config'))
      .flatMap((path) => orUndefined(() => ({path, identity: identityOf(path), text: readPlainFile(path)})) ?? [])
    for (const folder of [this.inbox, this.answers]) mkdirSync(folder)
  }

  /** Serves for as long as the command runs. */
  async during<Result>(running: Promise<Result>): Promise<Result> {
    let serving: Promise<void> | undefined
    const timer = setInterval(() => void (serving ??= this.#serve().finally(() => (serving = undefined))), POLL_MS)
    try {
      return await running
    } finally {
      clearInterval(timer)
      await serving
      for (const original of this.#originals) await this.#checkUnreplaced(original).catch(unreadable)
    }
  }

  /** Git outside the sandbox replaces the file, which takes its mount away. Who wrote what after that is unknown. */
  async #checkUnreplaced({path, identity, text}: Original): Promise<void> {
    const now = orUndefined(() => (identityOf(path) === identity ? undefined : readPlainFile(path)))
    if (!now) return
    const before = await this.#parse(text)
    const after = await this.#parse(now)
    const keys = changedKeys(before, after).filter((key) => after.get(key)?.some((value) => !isHarmless(key, value)))
    if (keys.length === 0) return
    this.warnings.add(
      oneLine(
        `${path} was replaced from outside, and so was not guarded for the rest of the command. Check that you set ${keys.slice(0, 8).join(', ')}.`,
      ),
    )
  }

  async #serve(): Promise<void> {
    for (const name of orUndefined(() => readdirSync(this.inbox)) ?? []) {
      const id = /^(\w{1,32})\.ready$/.exec(name)?.[1]
      if (!id || !orUndefined(() => (rmSync(join(this.inbox, name)), true))) continue
      const answer = await this.#apply(id).then(
        () => '',
        (error: unknown) => {
          const warning = `The sandbox left git's config as it was. ${messageOf(error)}`
          this.warnings.add(warning)
          return `${warning}\n`
        },
      )
      // If not even this can be written, the shim gives up by itself.
      orUndefined(() => {
        writeFileSync(join(this.answers, '.next'), answer)
        renameSync(join(this.answers, '.next'), join(this.answers, id))
      })
    }
  }

  async #apply(id: string): Promise<void> {
    const part = (name: string): Buffer => readPlainFile(join(this.inbox, `${id}.${name}`))
    const folder = part('folder').toString()
    if (!this.#configs.folders.includes(folder)) throw refusal(`${folder} is not a repository that it may change.`)
    const before = await this.#parse(part('before'))
    const after = await this.#parse(part('after'))
    const keys = changedKeys(before, after)
    if (keys.length === 0) return
    if (keys.length > MAX_CHANGED_KEYS) throw refusal('Too many settings changed at once.')

    const config = await eventualPath(join(folder, 'config'))
    try {
      closeSync(openSync(`${config}.lock`, 'wx'))
    } catch (error) {
      throw hasCode(error, 'EEXIST') ? refusal(`Another git process holds ${config}.lock.`) : error
    }
    try {
      const current = await this.#parse(readPlainFile(config))
      for (const key of keys) await this.#vet(key, current, after)
      await this.#edit(keys, current, after)
      overwrite(config, readFileSync(this.#draft))
      for (const key of keys.filter((each) => /url$/.test(each) && current.has(each) && after.has(each)))
        this.warnings.add(`The command changed ${oneLine(key)} in git's config, which holds outside the sandbox too.`)
    } finally {
      rmSync(`${config}.lock`, {force: true})
    }
  }

  /** Makes the text the draft, and has git read it. */
  async #parse(text: Buffer): Promise<Settings> {
    writeFileSync(this.#draft, text)
    const settings: Settings = new Map()
    for (const entry of (await this.#git('--list', '-z')).split('\0').filter(Boolean)) {
      const [, key = '', value = 'true'] = /^([^\n]*)(?:\n(.*))?$/s.exec(entry) ?? []
      settings.set(key, [...(settings.get(key) ?? []), value])
    }
    return settings
  }

  #git(...args: string[]): Promise<string> {
    return this.#host.askGit(['config', '--file', this.#draft, '--no-includes', ...args])
  }

  async #edit(keys: readonly string[], current: Settings, after: Settings): Promise<void> {
    const wanted = new Map(current)
    for (const key of keys) {
      const [first, ...rest] = after.get(key) ?? []
      await (first === undefined ? this.#git('--unset-all', '--', key) : this.#git('--replace-all', '--', key, first))
      for (const value of rest) await this.#git('--add', '--', key, value)
      wanted.set(key, after.get(key) ?? [])
    }
    if (changedKeys(wanted, await this.#parse(readFileSync(this.#draft))).length > 0)
      throw refusal('Git could not make the change.')
  }

  async #vet(key: string, current: Settings, after: Settings): Promise<void> {
    const kind = kindOfKey(key)
    const values = after.get(key) ?? []
    // Editors keep notes under a branch or a remote. Those go with it when it is removed or renamed.
    const isNote = /^(branch\.\*\.|remote\.\*\.gh-resolved$)/.test(kind) && !/[\p{Cc}[]/u.test(key)
    const isGone = values.length === 0 && /^(branch|remote|submodule)\.\*\./.test(kind)
    if (!isListedKey(key) && !isNote && !isGone) throw refusal(`${key} is not known to be harmless. ${CURE}`)
    const held = [...current].flatMap(([other, those]) => (kindOfKey(other) === kind ? those : []))
    for (const value of values.filter((each) => !held.includes(each))) {
      if (!isHarmless(key, value)) throw refusal(`That value of ${key} is not known to be harmless. ${CURE}`)
      const isRemoteName =
        !/url$/.test(kind) && namesRepository(key) && (value === '.' || after.has(`remote.${value}.url`))
      const path = isRemoteName ? undefined : localRepositoryIn(key, value)
      if (path !== undefined && (await this.#mayHoldHooks(path)))
        throw refusal(`${key} would name a folder where commands can write hooks for git to run. ${CURE}`)
    }
  }

  async #mayHoldHooks(path: string): Promise<boolean> {
    const {workTrees, isWritable} = this.#configs
    // Where `name/..` leads depends on a link that could change, and where /proc leads on who asks.
    if (/(^|\/)(?!\.\.?\/)[^/]+\/+(\.\/+)*\.\.(\/|$)/.test(path)) return true
    const places = isAbsolute(path) ? [resolve(path)] : workTrees.map((top) => resolve(top, path))
    const tried = places.flatMap((place) => [place, `${place}.git`])
    const all = [...tried, ...(await Promise.all(tried.map((place) => eventualPath(place))))]
    return all.some((place) => isWritable(place) || isWithin(place, '/proc') || isWithin(place, '/dev'))
  }
}

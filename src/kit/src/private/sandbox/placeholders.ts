// Only a path that exists can be mounted over. So a guarded path that is absent is made for as long as any command
// needs it. Each is recorded before it is made, and whatever a killed run left is removed by the next.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import {dirname, join} from 'node:path'
import {hasCode} from '@terminal221b/contracts'
import {sha256Hex} from '../digest.ts'
import {stateFiles} from '../storage/confined-folder.ts'
import {isWithin, orUndefined, realPathOf} from '../storage/disk.ts'
import {isOwnerAlive, ownerName} from '../storage/lock.ts'
import {encodeBytes, onDisk} from '../text/stray-bytes.ts'
import type {Stage} from './backend.ts'

/** An empty folder, unless it has `contents` or a `target`. */
export interface Placeholder {
  readonly path: string
  readonly contents?: string
  readonly target?: string
  /** Guard the link at this path, and leave what it leads to writable. */
  readonly linkOnly?: boolean
}

export interface Lease {
  /** A private folder, removed on release. */
  readonly scratch: string
  readonly stage: Stage
  /** Makes what is absent, and keeps other runs from removing it. Returns the paths that could not be made. */
  hold(wanted: readonly Placeholder[]): Promise<string[]>
  release(): Promise<void>
}

/** What preparing a command needs of a lease. Over SSH there is no `scratch` on this machine. */
export type Preparing = Pick<Lease, 'stage' | 'hold'> & Partial<Pick<Lease, 'scratch'>>

const LOCK = {name: "the sandbox's placeholders"}
const realPath = (path: string): string | undefined => orUndefined(() => realPathOf(path))
const isPresent = (path: string): boolean => lstatSync(onDisk(path), {throwIfNoEntry: false}) !== undefined

function make(placeholder: Placeholder, records: string): void {
  const {path, contents, target} = placeholder
  if (isPresent(path)) return
  make({path: dirname(path)}, records)
  writeFileSync(join(records, sha256Hex(encodeBytes(path))), JSON.stringify(placeholder), {mode: 0o600})
  if (target !== undefined) symlinkSync(target, onDisk(path))
  else if (contents !== undefined) writeFileSync(onDisk(path), contents, {flag: 'wx'})
  else mkdirSync(onDisk(path))
}

/** Leaves alone anything that someone has since put to use. */
function remove({path, contents, target}: Placeholder): void {
  try {
    if (realPath(dirname(path)) !== dirname(path)) return
    const file = onDisk(path)
    if (target === undefined && contents === undefined) rmdirSync(file)
    else if (target === undefined ? readFileSync(file, 'utf8') === contents : readlinkSync(file) === target)
      rmSync(file)
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTEMPTY', 'ENOTDIR', 'EISDIR', 'EINVAL', 'EACCES')) throw error
  }
}

/** A record is empty if its writer was killed, and then nothing had been made. */
function recorded<T>(path: string): T | undefined {
  const text = existsSync(path) ? readFileSync(path, 'utf8') : ''
  return text ? (JSON.parse(text) as T) : undefined
}

function sweep(runs: string, records: string): void {
  const held: string[] = []
  for (const owner of readdirSync(runs)) {
    if (isOwnerAlive(owner)) held.push(...(recorded<string[]>(join(runs, owner, 'held')) ?? []))
    else rmSync(join(runs, owner), {recursive: true, force: true})
  }
  const made = readdirSync(records).flatMap((name) => recorded<Placeholder>(join(records, name)) ?? [])
  for (const placeholder of made.sort((a, b) => b.path.length - a.path.length)) {
    if (held.some((path) => isWithin(path, placeholder.path))) continue
    remove(placeholder)
    rmSync(join(records, sha256Hex(encodeBytes(placeholder.path))))
  }
}

export function takeLease(stateFolder: string): Lease {
  const folder = join(stateFolder, 'sandbox')
  const runs = join(folder, 'runs')
  const records = join(folder, 'placeholders')
  const files = stateFiles({state: stateFolder})
  const lock = join(folder, 'lock')
  const scratch = join(runs, ownerName())
  for (const each of [scratch, records]) mkdirSync(each, {recursive: true, mode: 0o700})
  const real = realPath(scratch) ?? scratch
  const held: string[] = []
  return {
    scratch: real,
    stage(name, contents, mode) {
      writeFileSync(join(real, name), typeof contents === 'string' ? encodeBytes(contents) : contents, {mode})
      return join(real, name)
    },
    hold: (wanted) =>
      files.withLock(lock, LOCK, () => {
        held.push(...wanted.map(({path}) => path))
        writeFileSync(join(scratch, 'held'), JSON.stringify(held), {mode: 0o600})
        return wanted.flatMap((placeholder) => {
          try {
            make(placeholder, records)
            return []
          } catch (error) {
            if (hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'ENOENT')) return [placeholder.path]
            throw error
          }
        })
      }),
    release: () =>
      files.withLock(lock, LOCK, () => {
        rmSync(scratch, {recursive: true, force: true})
        sweep(runs, records)
      }),
  }
}

import {hash} from 'node:crypto'
import {decodeText} from '@terminal221b/kit/text'
import type {FileType} from '../../code/languages.ts'
import {readSource} from '../../code/source-files.ts'
import {lowerFile, type LoweredFile} from '../lower/index.ts'
import {keyOf, Store} from './store.ts'

export interface Job {
  readonly path: string
  readonly file: string
  readonly type: FileType
}

export interface Queue {
  readonly jobs: readonly Job[]
  /** How many have been taken, in memory that the threads share. */
  readonly taken: Int32Array
  readonly version: string
  readonly storeFolder?: string
}

export interface LoweringResult extends LoweredFile {
  readonly path: string
  readonly key: string
  /** The module as JSON, where it is not given itself and the store did not take it. */
  readonly packed?: string
}

/** An entry of the store is two lines: what is known without the module, then the module. */
export function unpack(entry: string): {head: Omit<LoweredFile, 'module'>; packed: string} {
  const end = entry.indexOf('\n')
  return {head: JSON.parse(entry.slice(0, end)), packed: entry.slice(end + 1)}
}

/** Takes files until none is left. A file that has gone since it was listed is left out. */
export async function lowerShare(
  {jobs, taken, version, storeFolder}: Queue,
  givesModules: boolean,
  deliver: (done: LoweringResult) => unknown,
): Promise<void> {
  const store = storeFolder === undefined ? undefined : new Store(storeFolder)
  for (let job; (job = jobs[Atomics.add(taken, 0, 1)]) !== undefined;) {
    const {path, file, type} = job
    const {bytes} = readSource(file)
    if (!bytes) continue
    const key = keyOf(version, path, hash('sha256', bytes))
    const {module, ...head} = await lowerFile(path, type, decodeText(bytes))
    const packed = module && (store || !givesModules) ? JSON.stringify(module) : undefined
    const isStored = packed !== undefined && store?.put(key, `${JSON.stringify(head)}\n${packed}`)
    await deliver({path, key, ...head, ...(givesModules ? {module} : {packed: isStored ? undefined : packed})})
  }
}

import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {sha256Hex} from '../digest.ts'
import {stateFiles} from '../storage/confined-folder.ts'
import {encodeBytes} from '../text/stray-bytes.ts'

/** What the sandbox knows from earlier commands. Paths are absolute, with links resolved. */
export interface SandboxMemory {
  /** The secret files that this run's commands made, each with the digest that they left it with. */
  readonly made: Map<string, string>
  /** The hidden files that this run has been told of. */
  readonly announced: Set<string>
  /** The files that were hidden for being untracked. This outlasts the run, as a commit that names them does. */
  readonly untracked: {has(path: string): boolean; add(path: string): void; delete(path: string): void}
}

const memories = new WeakMap<RunContext, SandboxMemory>()

export function memoryOf(context: RunContext): SandboxMemory {
  const files = stateFiles(context.directories)
  const folder = join(context.directories.state, 'sandbox', 'untracked')
  const markOf = (path: string): string =>
    join(folder, sha256Hex(encodeBytes(`${context.workspace.remote?.host ?? ''}:${path}`)))
  const memory: SandboxMemory = memories.get(context) ?? {
    made: new Map(),
    announced: new Set(),
    untracked: {
      has: (path) => existsSync(markOf(path)),
      add(path) {
        if (!existsSync(markOf(path))) files.write(markOf(path), '')
      },
      delete: (path) => files.remove(markOf(path)),
    },
  }
  memories.set(context, memory)
  return memory
}

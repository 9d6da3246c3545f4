import {hasCode, type Workspace} from '@terminal221b/contracts'

const REMOTE_FILES_AT_ONCE = 32

/** Undefined if the fault is the file's own. */
export function readIfPossible(workspace: Workspace, path: string, maxBytes: number): Promise<Uint8Array | undefined> {
  return workspace.read(path, maxBytes).catch((error: unknown) => {
    if (hasCode(error, 'offline', 'interrupted')) throw error
    return undefined
  })
}

/** As `readIfPossible`, in order. Over a link, many share one round trip. */
export async function* readEach(
  workspace: Workspace,
  paths: readonly string[],
  maxBytes: number,
): AsyncGenerator<[path: string, bytes: Uint8Array | undefined]> {
  const atOnce = workspace.remote ? REMOTE_FILES_AT_ONCE : 1
  for (let start = 0; start < paths.length; start += atOnce) {
    const batch = paths.slice(start, start + atOnce)
    const contents = await Promise.all(batch.map((path) => readIfPossible(workspace, path, maxBytes)))
    for (const [index, path] of batch.entries()) yield [path, contents[index]]
  }
}

import {hasCode, type RunContext} from '@terminal221b/contracts'
import {watchFiles} from '@terminal221b/kit/sandbox'

const MAX_JOURNALLED_CHANGES = 1000

/** Returns the way to stop, which journals the files that have changed other than through the gates. */
export async function watchWorkspace(context: RunContext): Promise<() => Promise<void>> {
  const {journal} = context
  const watch = await watchFiles(context).catch((error: unknown) => {
    if (!hasCode(error, 'limit_exceeded')) throw error
  })
  /** Each file's digest as a gate left it. */
  const explained = new Map<string, string | undefined>()
  /** Files that were no longer as we knew them when the write gate came to them. */
  const overwritten = new Set<string>()
  const stopListening = journal.subscribe((event) => {
    if (event.kind === 'command.finished') for (const {path, digest} of event.observed) explained.set(path, digest)
    if (event.kind === 'write.applied') for (const {path, after} of event.files) explained.set(path, after)
    for (const {path} of event.kind === 'write.proposed' ? event.files : []) {
      if (!explained.has(path) && watch?.hasChanged(path)) overwritten.add(path)
    }
  })

  return async () => {
    stopListening()
    if (!watch) return journal.append({kind: 'runtime.observed', observed: [], observedCount: 0, unwatched: true})
    const changes = (await watch.changes()).filter(
      ({path, digest}) => overwritten.has(path) || !explained.has(path) || explained.get(path) !== digest,
    )
    if (changes.length === 0) return
    const observed = changes.slice(0, MAX_JOURNALLED_CHANGES)
    journal.append({kind: 'runtime.observed', observed, observedCount: changes.length})
  }
}

import {join} from 'node:path'
import {hasCode, type RunContext} from '@terminal221b/contracts'
import {isWithin} from '@terminal221b/kit/files'
import {changesBetween, type Snapshot, snapshot, survey} from '@terminal221b/kit/sandbox'

const MAX_JOURNALLED_CHANGES = 1000

async function picture({workspace: {root}, directories}: RunContext): Promise<Snapshot | undefined> {
  try {
    const files = (await survey(root)).files.filter((path) => !isWithin(join(root, path), directories.state))
    return snapshot(root, files)
  } catch (error) {
    if (hasCode(error, 'limit_exceeded')) return undefined
    throw error
  }
}

/** Returns the way to stop, which journals the files that have changed other than through the gates. */
export async function watchWorkspace(context: RunContext): Promise<() => Promise<void>> {
  const {journal, workspace} = context
  const before = await picture(context)
  /** Each file's digest as a gate left it. */
  const explained = new Map<string, string | undefined>()
  /** Files that were no longer as we knew them when the write gate came to them. */
  const overwritten = new Set<string>()
  const stopListening = journal.subscribe((event) => {
    if (event.kind === 'command.finished') for (const {path, digest} of event.observed) explained.set(path, digest)
    if (event.kind === 'write.applied') for (const {path, after} of event.files) explained.set(path, after)
    for (const {path} of event.kind === 'write.proposed' ? event.files : []) {
      const was = before?.get(path)
      const is = snapshot(workspace.root, [path]).get(path)
      if (!explained.has(path) && was?.ctimeMs !== is?.ctimeMs) overwritten.add(path)
    }
  })

  return async () => {
    stopListening()
    const after = before && (await picture(context))
    if (!before || !after)
      return journal.append({kind: 'runtime.observed', observed: [], observedCount: 0, unwatched: true})
    const changes = changesBetween(workspace.root, before, after).filter(
      ({path, digest}) => overwritten.has(path) || !explained.has(path) || explained.get(path) !== digest,
    )
    if (changes.length === 0) return
    const observed = changes.slice(0, MAX_JOURNALLED_CHANGES)
    journal.append({kind: 'runtime.observed', observed, observedCount: changes.length})
  }
}

import {existsSync} from 'node:fs'
import {relative} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {digestOf} from '../digest.ts'
import {journalPath} from '../journal/location.ts'
import type {CommandHost} from '../sandbox/command-host.ts'
import {unreadable} from '../storage/disk.ts'

/** The files that this run created, each with its digest as the run left it. */
async function filesMade({directories, journal}: RunContext): Promise<Map<string, string | undefined>> {
  // Its validator is larger than all the rest of the gate.
  const {eventsIn} = await import('../journal/reader.ts')
  const made = new Map<string, string | undefined>()
  const path = journalPath(directories.state, journal.sessionId)
  for (const event of existsSync(path) ? eventsIn(path) : []) {
    if (event.kind === 'run.started') made.clear()
    if (event.kind === 'write.applied') {
      for (const {path, status, before, after} of event.files)
        if (status === 'added' || (before && made.get(path) === before)) made.set(path, after)
    }
    if (event.kind !== 'command.finished') continue
    // What appears as something else goes may be the user's file under a new name.
    const mayBeMoved = event.observed.some(({path, status}) => status === 'deleted' && !made.has(path))
    for (const {path, status, digest} of event.observed) {
      if (status === 'deleted') made.delete(path)
      else if (status === 'added' ? !mayBeMoved : made.has(path)) made.set(path, digest)
    }
  }
  return made
}

/** Tells the session's own scratch files from the user's work. The journal is read only if the question comes up. */
export function ownFiles(context: RunContext, {workspace, disk}: CommandHost): (path: string) => Promise<boolean> {
  let made: ReturnType<typeof filesMade> | undefined
  return async (path) => {
    const digest = (await (made ??= filesMade(context))).get(relative(workspace.root, path))
    const bytes = digest && (await disk.read(path).catch(unreadable))
    return bytes ? digestOf(bytes) === digest : false
  }
}

import {counted, messageOf, type Refusal, reportOf, type RunContext} from '@terminal221b/contracts'
import {stateFiles} from '@terminal221b/kit/storage'
import type {CallScope} from '../tools/call-scope.ts'
import {GatedCall} from '../tools/gated-call.ts'
import {keptDiffPath} from '../history/catalogue.ts'
import type {CopyChanges} from './copy.ts'

const MAX_PATHS_NAMED = 20

/** What became of a worker's diff. */
export interface HandBack {
  readonly remarks: string[]
  /** Changes were made in the copy, and the workspace does not have them. */
  readonly isWithheld: boolean
  readonly refusal?: Refusal
}

function named(paths: readonly string[]): string {
  const more = paths.length - MAX_PATHS_NAMED
  return paths.slice(0, MAX_PATHS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** The copy is about to go, and the work in it must not go too. */
export function keep({whole}: CopyChanges, {directories, journal}: RunContext): string {
  const path = keptDiffPath(directories.state, journal.sessionId)
  stateFiles(directories).replace(path, Buffer.from(whole))
  return `The whole diff is kept for the user at ${path}`
}

/** Puts a worker's diff through the write gate, under the mode and the approval setting that hold now. */
export async function handBack(
  changes: CopyChanges,
  {name, scope, real}: {name: string; scope: CallScope; real: RunContext},
  signal: AbortSignal,
): Promise<HandBack> {
  const {diff, leftOut} = changes
  const unreviewable =
    leftOut.length > 0 ? [`Not applied, since only text files can be reviewed: ${named(leftOut)}.`] : []
  const label = `the diff of ${name}`
  const call = new GatedCall(scope, {callId: 'hand-back', name: 'write', label, input: {}, by: 'model'}, false, signal)
  try {
    if (diff.length === 0) return {remarks: [...unreviewable, keep(changes, real)], isWithheld: true}
    const patcher = await real.extensions.load('patcher')
    const context = {...real, signal: call.context.signal}
    const {files, newFindings} = call.settled(await patcher.apply({kind: 'diff', diff}, call.writeOptions(), context))
    const remarks = [
      `Its diff was applied to ${counted(files.length, 'file')}: ${named(files.map(({path}) => path))}.`,
      ...newFindings.map(({severity, rule, path}) => `That adds a ${severity} finding, ${rule}, in ${path}.`),
      ...unreviewable,
    ]
    return {remarks: leftOut.length > 0 ? [...remarks, keep(changes, real)] : remarks, isWithheld: false}
  } catch (error) {
    const {code, suggestions} = reportOf(error)
    const reason = messageOf(error)
    const isRefused = code === 'refused' || code === 'path_refused'
    return {
      remarks: [
        `Its diff was NOT applied. ${[reason, ...(code === 'refused' ? suggestions : [])].join(' ')}`,
        keep(changes, real),
      ],
      isWithheld: true,
      refusal: isRefused ? {tool: 'write', label, reason, needsApproval: call.needsApproval} : undefined,
    }
  }
}

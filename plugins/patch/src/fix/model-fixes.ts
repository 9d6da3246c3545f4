import {counted, hasCode, messageOf, type RunContext, styled} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {groupBy} from '@terminal221b/kit/findings'
import type {Candidate} from '../gate/candidate.ts'
import {addedFindings, failedChecks, negotiate} from '../gate/model-reply.ts'
import {openDraft} from '../gate/gate.ts'
import type {GateOptions} from '../gate/options.ts'
import {pathsOf} from '../gate/rescan.ts'
import {placeOf} from '../review/notes.ts'
import {requestFor} from './model-request.ts'
import {tally} from './tally.ts'
import {SARIF_SCANNER} from './duplicates.ts'

const MAX_FILES = 20
const SILENCER = /\b(?:nosemgrep|nosec|NOSONAR|gosec:disable|(?:lgtm|codeql) ?\[)/

/** After these the next file may still go well. Any other error, such as a bad key, ends the run. */
const ERRORS_OF_ONE_FILE = [
  'invalid_patch',
  'patch_conflict',
  'unrestorable_secret',
  'path_refused',
  'limit_exceeded',
  'invalid_input',
  'model_refused',
]

export interface ModelOptions extends GateOptions {
  readonly model: string
  readonly tries: number
}

export interface ModelFixes {
  /** `start` with every fix that passed. */
  readonly accepted: Candidate
  /** The last one that was placed and then failed. */
  readonly rejected?: Candidate
  readonly lastError?: unknown
}

const isFromReport = ({scanner}: Finding): boolean => scanner === SARIF_SCANNER

/** A report's finding, at the lines that it has once the candidate is applied. */
function movedBy({rescan}: Candidate, finding: Finding): Finding {
  const lineAfter = (path: string, line: number): number =>
    Math.max(1, Math.round(rescan.linesOf(path)?.after(line) ?? line))
  const {path, line, trace} = finding
  return {
    ...finding,
    line: line && lineAfter(path, line),
    trace: trace?.map((step) => ({...step, line: lineAfter(step.path, step.line)})),
  }
}

/** No rescan can judge a fix for a report's findings. It must at least change their files, and not just hush the tool. */
function evasions(reported: readonly Finding[], base: Candidate, candidate: Candidate): string[] {
  if (reported.length === 0) return []
  const silencers = ({views}: Candidate): number =>
    views
      .flatMap(({hunks}) => hunks.flatMap(({rows}) => rows))
      .filter(({kind, line}) => kind === '+' && SILENCER.test(line)).length
  const digestIn = ({review}: Candidate, path: string): string | undefined =>
    review.files.find((file) => file.path === path)?.after
  const isChanged = (path: string): boolean => digestIn(base, path) !== digestIn(candidate, path)
  return [
    ...reported
      .filter((finding) => !pathsOf(finding).some(isChanged))
      .map((finding) => `The diff changes nothing that leads to ${finding.rule} at ${placeOf(finding)}.`),
    ...(silencers(candidate) > silencers(base)
      ? ['The diff silences the tool with a comment, which fixes nothing.']
      : []),
  ]
}

/** Asks the model about one file at a time, each on top of the fixes so far, so that one bad fix costs no other. */
export async function modelFixes(
  targets: readonly Finding[],
  start: Candidate,
  options: ModelOptions,
  context: RunContext,
): Promise<ModelFixes> {
  const {terminal} = context
  const {open: left} = tally(targets, start, options)
  // A version is for the package manager to raise. That a rule's fix came near a report's finding settles nothing.
  const wanted = targets.filter(
    (finding) => finding.kind !== 'dependency' && (left.has(finding) || isFromReport(finding)),
  )
  const groups = [...groupBy(wanted, ({path}) => path)]
  if (groups.length > MAX_FILES) {
    terminal.warn(
      `One run sends the model ${MAX_FILES} files with findings, of ${groups.length}. Run it again for more.`,
    )
  }
  let result: ModelFixes = {accepted: start}
  for (const [path, findings] of groups.slice(0, MAX_FILES)) {
    const base = result.accepted
    const reported = findings.filter(isFromReport)
    const scanned = findings.filter((finding) => !isFromReport(finding))
    const stillOpen = (candidate: Candidate): Finding[] => [...tally(scanned, candidate, options).open.values()]
    const objection = (candidate: Candidate): string | undefined => {
      const unfixed = stillOpen(candidate).map(
        (finding) => `A rescan still finds ${finding.rule} at ${placeOf(finding)}.`,
      )
      const {gap} = candidate.rescan
      return (
        [
          ...failedChecks(candidate),
          ...unfixed,
          ...evasions(reported, base, candidate),
          ...addedFindings(candidate),
          ...(gap ? [gap] : []),
        ].join('\n') || undefined
      )
    }
    const open = [...stillOpen(base), ...reported.map((finding) => movedBy(base, finding))]
    if (open.length === 0) continue
    try {
      await openDraft({}, context).open(path)
      const request = await requestFor(path, open, base.plan.changes, options.model, context)
      terminal.note(styled('dim', `Asking ${options.model} to fix ${counted(open.length, 'finding')} in ${path}\n`))
      const reply = await context.outbound.send(request)
      const candidate = await negotiate(
        {request, reply, base: base.plan.changes, objection, tries: options.tries},
        options,
        context,
      )
      const problem = objection(candidate)
      if (problem) terminal.warn(`${path} was left. ${problem.split('\n', 1).join('')}`)
      // Each plan names the hard links of all its files, the earlier ones' too.
      const repairs = [...base.plan.repairs.filter(({kind}) => kind !== 'hard-link'), ...candidate.plan.repairs]
      const accepted = {...candidate, plan: {...candidate.plan, repairs}, review: {...candidate.review, repairs}}
      result = problem ? {...result, rejected: candidate} : {...result, accepted}
    } catch (error) {
      if (!hasCode(error, ...ERRORS_OF_ONE_FILE)) throw error
      terminal.warn(`${path} was left. ${messageOf(error)}`)
      result = {...result, lastError: error}
    }
  }
  return result
}

// Which files a scan of a part of a project may follow data through.
import type {RunContext, ScanRequest} from '@terminal221b/contracts'
import type {ScannerStatus, ScanResult} from '@terminal221b/contracts/records/scan-result'
import type {JobOptions} from './jobs.ts'
import {carriesData, codeRulesRan} from './languages.ts'
import {type FileChoice, listWorkspace} from './workspace-files.ts'

/** Naming a small part of a large project must stay quick. */
const MAX_UNNAMED_SOURCES = 2000

export const looksAtCode = ({only = 'code'}: JobOptions): boolean => only === 'code'

/** The working tree's files but for `own`. */
export async function otherFiles(
  own: ReadonlySet<string>,
  {gitignore}: FileChoice,
  context: RunContext,
): Promise<NonNullable<ScanRequest['related']>> {
  const {files} = await listWorkspace(context, {gitignore})
  return {root: context.workspace.root, files: files.filter((path) => !own.has(path))}
}

/** The files that the user's paths leave out, or undefined where reading them would cost too much. */
export async function relatedToNamed(
  files: readonly string[],
  options: FileChoice & JobOptions,
  context: RunContext,
): Promise<readonly string[] | undefined> {
  const {paths = []} = options
  if (paths.length === 0 || !looksAtCode(options)) return []
  const places = new Set(await Promise.all(paths.map((path) => context.workspace.locate(path))))
  if (places.has('.')) return []
  const isOneFile = places.size === 1 && places.has(files[0] ?? '')
  if (isOneFile || files.length === 0 || context.workspace.remote) return undefined
  const others = (await otherFiles(new Set(files), options, context)).files
  return others.filter(carriesData).length <= MAX_UNNAMED_SOURCES ? others : undefined
}

/** For a scan that was not given the other files. */
export function flowNotes(files: readonly string[], scanners: readonly ScannerStatus[]): Pick<ScanResult, 'notes'> {
  const matters = codeRulesRan(scanners) && files.some(carriesData)
  return matters
    ? {notes: ['Data was not followed through files that were not named. A scan without paths does that.']}
    : {}
}

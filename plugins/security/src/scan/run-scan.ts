import {CliError, type RunContext} from '@terminal221b/contracts'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {
  listWorkspace,
  looksAtCode,
  otherFiles,
  scanFolder,
  type ScanOptions,
  scanWorkspace,
  withNotes,
} from '@terminal221b/kit/scanning'
import {checkSources, readsStdin, type ScanInput} from './conflicts.ts'
import type {Selection} from './selection.ts'
import {shardFilter} from './shard.ts'

const KINDS = {secrets: 'secret', code: 'code', dependencies: 'dependency'} as const
const ANALYZER_FLAGS = {
  withGitleaks: 'gitleaks',
  withBandit: 'bandit',
  withSemgrep: 'semgrep',
  withTrivy: 'trivy',
  withSlither: 'slither',
  withCargoAudit: 'cargo-audit',
  withOsvScanner: 'osv-scanner',
} as const

export function isHistoryScan({history, since}: ScanInput): boolean {
  return history === true || since !== undefined
}

export function namedScanners(input: ScanInput): string[] {
  const flagged = Object.entries(ANALYZER_FLAGS).filter(([flag]) => input[flag as keyof typeof ANALYZER_FLAGS])
  return [...(input.with ?? []), ...flagged.map(([, id]) => id)]
}

function optionsOf(input: ScanInput, {terminal, env}: RunContext): ScanOptions {
  const showsProgress = terminal.stderr.isTerminal && env.TERM !== 'dumb'
  return {
    with: namedScanners(input),
    only: input.only && KINDS[input.only],
    timeoutMs: input.timeout && input.timeout * 1000,
    suppress: input.suppress,
    baseline: input.baseline,
    observe: input.observe,
    wantsFixes: input.wantsFixes,
    watch: showsProgress ? async (jobs) => (await import('./progress.ts')).showProgress(jobs) : undefined,
  }
}

async function scanTree(
  input: ScanInput,
  selection: Selection,
  options: ScanOptions,
  context: RunContext,
): Promise<ScanResult> {
  if (input.followAll && looksAtCode(options) && !context.workspace.remote) {
    const {files, ...rest} = await listWorkspace(context, selection)
    const own = files.filter(selection.includes)
    const related = await otherFiles(new Set(own), selection, context)
    return scanFolder(context, context.workspace.root, {...rest, files: own}, {...options, related})
  }
  return scanWorkspace(context, {...options, ...selection})
}

/** Scans the working tree, the index, the history, what a branch adds or standard input. */
export async function runScan(input: ScanInput, context: RunContext): Promise<ScanResult> {
  checkSources(input, namedScanners(input), Boolean(context.workspace.remote))
  const options = optionsOf(input, context)
  const selection = {paths: input.paths ?? [], includes: shardFilter(input.shard), gitignore: input.gitignore}
  const archives = input.archives ? input : undefined

  if (readsStdin(input)) return (await import('./stdin.ts')).scanStdin(context, input, options)
  if (isHistoryScan(input)) {
    if (options.with?.length || (input.only ?? 'secrets') !== 'secrets') {
      throw new CliError('usage', 'A history scan looks for secrets only, with the built-in scanner.', [
        'For what a branch adds, use --changed REF. For the working tree, leave out --history and --since.',
      ])
    }
    const {scanCommits} = await import('./history.ts')
    const result = await scanCommits(context, {...selection, since: input.since}, options)
    const advice = `For the unsafe code that a branch adds, use --changed ${input.since ?? 'REF'}.`
    return withNotes(result, [`No code rule ran: a history scan looks for secrets only. ${advice}`])
  }
  if (input.staged) {
    const {scanStaged} = await import('./staged.ts')
    return scanStaged(context, selection, options, archives)
  }
  if (input.changed !== undefined) {
    const {scanBranch} = await import('../branch/scan-branch.ts')
    return scanBranch(context, {...selection, ref: input.changed, observeChanges: input.observeChanges}, options)
  }
  const result = await scanTree(input, selection, options, context)
  if (!archives) return result
  const {inFolder, withArchives} = await import('./archives.ts')
  return withArchives(result, {open: inFolder(context.workspace.root), limits: archives}, options, context)
}

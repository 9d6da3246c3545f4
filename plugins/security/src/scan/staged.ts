import {CliError, type RunContext, type Skipped} from '@terminal221b/contracts'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {git, indexEnvironment, refusalOf, tryGit} from '@terminal221b/kit/git'
import {
  distinctRows,
  EXCLUDED,
  looksAtCode,
  otherFiles,
  scanContents,
  type ScanOptions,
} from '@terminal221b/kit/scanning'
import {decodeText} from '@terminal221b/kit/text'
import type {ArchiveLimits} from '../archives/budget.ts'
import type {OpenFile} from './archives.ts'
import {withBlobs} from './blob-reader.ts'
import type {Selection} from './selection.ts'

interface StagedFile {
  readonly path: string
  readonly mode: string
  readonly blob: string
}

const UNMERGED = '000000'
const NOT_FILES: Readonly<Record<string, string>> = {'120000': 'link', '160000': 'submodule', [UNMERGED]: 'unmerged'}
/** `:oldMode newMode oldBlob newBlob status`, then the path. */
const RAW_ENTRY = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g

async function stagedFiles(paths: readonly string[], context: RunContext): Promise<StagedFile[]> {
  const inside = await tryGit(context, ['rev-parse', '--show-toplevel'])
  if (inside.status !== 0) {
    const {cause, fix} = refusalOf(
      inside.stderr,
      'Run this in a git repository, or leave out --staged to scan the files.',
    )
    throw new CliError('program_failed', `Git cannot list staged files here: ${cause}.`, [fix])
  }
  // Unlike diff-index, `diff --cached` works before the first commit.
  const diff = [
    'diff',
    '--cached',
    '--raw',
    '-z',
    '--no-abbrev',
    '--no-renames',
    '--no-ext-diff',
    '--no-textconv',
    '--relative',
  ]
  const listed = await git(context, [...diff, '--diff-filter=d', '--', ...paths], {env: indexEnvironment(context.env)})
  return Array.from(decodeText(listed).matchAll(RAW_ENTRY), ([, mode = '', blob = '', path = '']) => ({
    path,
    mode,
    blob,
  }))
}

/** Scans each added or changed file, whole, as it would be committed. Data is followed through the working tree's others. */
export async function scanStaged(
  context: RunContext,
  {paths, includes}: Selection,
  options: ScanOptions,
  archives?: ArchiveLimits,
): Promise<ScanResult> {
  const staged = (await stagedFiles(paths, context)).filter(({path}) => includes(path))
  const excluded = await context.workspace.ignoredAmong(staged.map(({path}) => path))
  const files: StagedFile[] = []
  const skipped: Skipped[] = []
  for (const file of staged) {
    const reason = excluded.has(file.path) ? EXCLUDED : NOT_FILES[file.mode]
    if (reason) skipped.push({path: file.path, reason})
    else files.push(file)
  }
  const own = new Set(files.map(({path}) => path))
  const related = own.size > 0 && looksAtCode(options) ? await otherFiles(own, {}, context) : undefined
  const result = await withBlobs(context, async (read) => {
    const scanned = await scanContents(
      context,
      files.map(({path, blob}) => [path, read(blob)]),
      {...options, related},
    )
    if (!archives) return scanned
    const blobs = new Map(files.map(({path, blob}) => [path, blob]))
    const open: OpenFile = (path, use) => use(read(blobs.get(path) ?? ''))
    return (await import('./archives.ts')).withArchives(scanned, {open, limits: archives}, options, context)
  })
  const complete = result.complete && !staged.some(({mode}) => mode === UNMERGED)
  return {...result, complete, skipped: distinctRows([...skipped, ...result.skipped])}
}

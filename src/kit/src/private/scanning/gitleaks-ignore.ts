import {relative, resolve, sep} from 'node:path'
import {hasCode, type RunContext} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {tryGit} from '../git/queries.ts'
import {decodeText} from '../text/decode.ts'
import {type Excerpt, firstLineOf, readExcerpts} from './excerpts.ts'
import {groupBy} from './order.ts'

const GITLEAKS_IGNORE = '.gitleaksignore'
const ENTRY = /^(?:(?<commit>[0-9a-f]{40}|[0-9a-f]{64}):)?(?<path>[^#].*):(?<rule>[^:]+):(?<line>\d+)$/
/** The first words of Gitleaks' rules that name a vendor otherwise than ours do. */
const VENDOR_NAMES: Readonly<Record<string, string>> = {gcp: 'google', hashicorp: 'terraform'}

interface Entry {
  readonly commit?: string
  readonly path: string
  readonly rule: string
  readonly line: number
}

/** Gitleaks' ids are not ours. Matching the vendor keeps an old entry from hiding another token that lands on its line. */
function isAboutSameVendor(theirRule: string, finding: Finding): boolean {
  if (finding.rule.startsWith('generic-')) return true
  const [vendor = ''] = theirRule.split('-')
  return [finding, ...(finding.alsoFoundBy ?? [])].some(({rule}) => {
    const ours = rule.replaceAll('-', '')
    return ours.includes(vendor) || ours.includes(VENDOR_NAMES[vendor] ?? vendor)
  })
}

async function readEntries({workspace}: RunContext): Promise<Entry[]> {
  const bytes = await workspace.read(GITLEAKS_IGNORE)
  return decodeText(bytes)
    .split('\n')
    .flatMap((text) => {
      const {commit, path, rule = '', line} = ENTRY.exec(text.trim())?.groups ?? {}
      if (path === undefined) return []
      const located = relative(workspace.root, resolve(workspace.root, path.replaceAll('\\', '/')))
      return {commit, path: located.replaceAll(sep, '/'), rule, line: Number(line)}
    })
}

/** Empty if this clone lacks the commit, and then the entry covers nothing. */
async function fileAsItWas({commit, path}: Entry, context: RunContext): Promise<Uint8Array> {
  if (!context.processes.find('git')) return new Uint8Array()
  return (await tryGit(context, ['cat-file', 'blob', `${commit}:./${path}`])).stdout
}

/** Whether the entry's line, as it was in the entry's commit, is the line that the finding is on. */
async function wasSameLine(entry: Entry, file: Uint8Array, finding: Finding, excerpt: Excerpt): Promise<boolean> {
  const span = (finding.endLine ?? finding.line ?? 0) - (finding.line ?? 0)
  const moved = {...finding, line: entry.line, endLine: entry.line + span}
  const then = (await readExcerpts([moved], () => [file])).get(moved)
  const textOf = (of: Excerpt): string => [firstLineOf(of), ...of.rest].map((line) => line.trim()).join('\n')
  return file.length > 0 && then !== undefined && textOf(then) === textOf(excerpt)
}

/** The workspace's `.gitleaksignore`, as a test of one finding. Its lines are `[COMMIT:]PATH:RULE:LINE`. */
export async function readGitleaksIgnore(
  context: RunContext,
): Promise<(finding: Finding, excerpt: Excerpt) => Promise<boolean>> {
  const entries = await readEntries(context).catch((error: unknown) => {
    if (hasCode(error, 'not_found', 'path_refused')) return []
    throw error
  })
  const byPath = groupBy(entries, (entry) => entry.path)
  const versions = new Map<string, Uint8Array>()
  const covers = async (entry: Entry, finding: Finding, excerpt: Excerpt): Promise<boolean> => {
    if (!entry.commit) return entry.line === (finding.line ?? 0) && isAboutSameVendor(entry.rule, finding)
    const version = `${entry.commit}:${entry.path}`
    const file = versions.get(version) ?? (await fileAsItWas(entry, context))
    versions.set(version, file)
    return wasSameLine(entry, file, finding, excerpt)
  }
  return async (finding, excerpt) => {
    if (finding.kind !== 'secret') return false
    for (const entry of byPath.get(finding.path) ?? []) if (await covers(entry, finding, excerpt)) return true
    return false
  }
}

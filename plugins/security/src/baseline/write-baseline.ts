import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, type RunContext} from '@terminal221b/contracts'
import type {SecurityBaselineInput, SecurityBaselineResult} from '@terminal221b/contracts/commands/security-baseline'
import type {Baseline} from '@terminal221b/contracts/records/baseline'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {BASELINE_PATH, type BaselineEntry, byText, readBaseline, type ObservedFinding} from '@terminal221b/kit/findings'
import {jsonText} from '@terminal221b/kit/json'
import {writeOutputFile} from '@terminal221b/kit/storage'
import {STDIN} from '../scan/conflicts.ts'
import {recordScans} from '../scan/record.ts'
import {runScan} from '../scan/run-scan.ts'
import {ARCHIVES, entryOf, HISTORY, renewed} from './entries.ts'

function assertComplete({complete, scanners, skipped}: ScanResult): void {
  if (complete) return
  const causes = [
    ...scanners.filter(({status}) => status !== 'ran').map(({id, reason}) => `${id}: ${reason}`),
    ...skipped.filter(({reason}) => reason === 'unreadable').map(({path}) => `${path} is unreadable.`),
  ]
  throw new CliError(
    'scan_incomplete',
    'The scan was incomplete, so the baseline was not written.',
    causes.slice(0, 10),
  )
}

export async function writeBaseline(
  input: SecurityBaselineInput,
  context: RunContext,
): Promise<SecurityBaselineResult> {
  const {output, timeout, archives, maxArchiveDepth, maxArchiveSize, stdinPath} = input
  if (stdinPath !== undefined && !input.stdin)
    throw new CliError('usage', '--stdin-path names standard input, which is not read.', ['Add --stdin.'])
  const file = output ?? join(context.workspace.root, await context.workspace.locate(BASELINE_PATH))
  const exists = existsSync(file)
  const earlier = exists ? (await readBaseline(context, output)).findings : []

  const entryFor = new Map<Finding, BaselineEntry>()
  const observe = ({finding, inBaseline}: ObservedFinding): void =>
    void (inBaseline && entryFor.set(finding, inBaseline.entry))
  const shared = {timeout, observe, baseline: exists && output}
  const unpacking = {archives, maxArchiveDepth, maxArchiveSize}
  const piped = input.stdin ? [await runScan({...shared, ...unpacking, paths: [STDIN], stdinPath}, context)] : []
  const scans = [
    ...piped,
    await runScan({...shared, ...unpacking, with: input.with, gitignore: input.gitignore}, context),
  ]
  if (input.history) scans.push(await runScan({...shared, history: true}, context))
  const recorded = recordScans(scans, context)
  scans.forEach(assertComplete)

  // Each name is an input of its own, so accepting one leaves the entries of the others.
  const pipe = `stdin:${stdinPath ?? ''}`
  const fromPipe = new Set(piped.flatMap(({findings}) => findings))
  const looked = new Set([
    ...scans.flatMap(({scanners}) => scanners.map(({id}) => id)),
    ...(input.history ? [HISTORY] : []),
    ...(archives ? [ARCHIVES] : []),
    ...(input.stdin ? [pipe] : []),
  ])
  const matched = new Set([...entryFor.values()].map(({fingerprint}) => fingerprint))
  const unjudged = earlier.filter(({scanner}) => scanner && !looked.has(scanner))
  const entries = new Map(unjudged.map((entry) => [entry.fingerprint, entry]))
  const removed = earlier.filter(({fingerprint}) => !matched.has(fingerprint) && !entries.has(fingerprint)).length
  for (const [finding, entry] of entryFor) {
    const kept = finding.reopened && input.prune ? entry : renewed(entry, finding, looked)
    entries.set(kept.fingerprint, kept)
  }

  // The history comes last, so a secret that is in both outlives its removal from the working tree.
  const open = new Map(scans.flatMap(({findings}) => findings).map((finding) => [finding.fingerprint, finding]))
  const accepted = input.prune ? [] : [...open.values()]
  const added = accepted.filter(({reopened}) => !reopened)
  const raised = accepted.filter(({reopened}) => reopened)
  for (const finding of added)
    entries.set(finding.fingerprint, {...entryOf(finding), ...(fromPipe.has(finding) && {scanner: pipe})})

  const findings = [...entries.values()].sort(
    (a, b) => byText(a.path, b.path) || byText(a.rule, b.rule) || byText(a.fingerprint, b.fingerprint),
  )
  writeOutputFile(file, jsonText({version: 1, findings} satisfies Baseline))
  return {path: output ?? BASELINE_PATH, total: findings.length, added, raised, removed, ...recorded}
}

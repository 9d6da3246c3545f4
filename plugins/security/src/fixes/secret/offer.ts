import {join} from 'node:path'
import type {FixOffer, ReportedFinding, ScanRequest} from '@terminal221b/contracts'
import {byText, groupBy} from '@terminal221b/kit/findings'
import {decodeText} from '@terminal221b/kit/text'
import {Lines} from '../../code/findings.ts'
import {pacer, readSource} from '../../code/source-files.ts'
import {mayHaveFix, obstacleAt, obstacleInFile} from './obstacles.ts'
import {obstacleInPosition} from './positions.ts'

/** The same findings, each saying whether it has a fix, and with the fix if that is wanted. */
export async function withFixes(
  findings: ReportedFinding[],
  {root, signal, wantsFixes}: ScanRequest,
): Promise<ReportedFinding[]> {
  const pause = pacer(signal)
  const lookUps = wantsFixes ? new (await import('./look-ups.ts')).LookUps() : undefined
  // In order, so that a name goes to the same secret whichever thread found it.
  const files = [...groupBy(findings, ({path}) => path)].filter(([path]) => mayHaveFix(path))
  for (const [path, own] of files.sort(([a], [b]) => byText(a, b))) {
    const {bytes} = readSource(join(root, path))
    if (!bytes) continue
    const text = decodeText(bytes)
    const lines = new Lines(text)
    const inFile = obstacleInFile(path, text)
    for (const finding of own) {
      const span = lines.spanOf(finding)
      const reason = inFile ?? obstacleAt(path, text, span) ?? obstacleInPosition(finding.rule, text, span)
      const fix: FixOffer | undefined = reason ? {reason} : await lookUps?.offerFor(finding, bytes)
      finding.fixable = !(fix && 'reason' in fix)
      if (wantsFixes) finding.fix = fix
      await pause()
    }
  }
  return findings
}

// What the secret rules say about healthy repositories, beside Gitleaks. Every finding counts, so these are upper
// bounds on false alarms. They mean most on repositories that the rules were not tuned on.
import {readdirSync, readFileSync} from 'node:fs'
import {basename, join, relative} from 'node:path'
import {decodeText, isBinary} from '@terminal221b/kit/text'
import {Redactor} from '../../src/kit/src/private/outbound/redactor.ts'
import {folders, skipped, verbose} from './arguments.ts'
import {described, failsBuild} from './flaws-scanners.ts'
import {figure} from './measure.ts'
import {gitleaksLines, ourFindings} from './secrets-peers.ts'

function textsByPath(folder: string): [path: string, text: string][] {
  return readdirSync(folder, {recursive: true, withFileTypes: true}).flatMap((entry) => {
    const path = relative(folder, join(entry.parentPath, entry.name))
    if (!entry.isFile() || path.split('/').includes('.git')) return []
    const bytes = readFileSync(join(folder, path))
    return isBinary(bytes) ? [] : [[path, decodeText(bytes)]]
  })
}

/** Every file is read twice, so that a value found in any of them is held back in all. */
function maskedLines(texts: [string, string][]): number {
  const redactor = new Redactor(() => Buffer.alloc(32), {})
  for (const [path, text] of texts) redactor.redact(text, path)
  return texts.reduce((sum, [path, text]) => {
    const masked = redactor.redact(text, path).text
    if (masked === text) return sum
    const lines = text.split('\n')
    return sum + masked.split('\n').filter((line, index) => line !== lines[index]).length
  }, 0)
}

function measure(folder: string) {
  const texts = textsByPath(folder)
  const findings = ourFindings(folder)
  const failing = findings.filter(failsBuild)
  const counts = {
    megabytes: texts.reduce((sum, [, text]) => sum + Buffer.byteLength(text), 0) / 1e6,
    findings: findings.length,
    failing: failing.length,
    gitleaks: gitleaksLines(folder).length,
    lines: texts.reduce((sum, [, text]) => sum + text.split('\n').length, 0),
    masked: maskedLines(texts),
  }
  console.log(
    `  ${basename(folder)}, ${counts.megabytes.toFixed(1)} MB: ${counts.findings} findings, ${counts.failing} failing,`,
    `${counts.gitleaks} by Gitleaks, ${counts.masked} of ${counts.lines} lines redacted`,
  )
  for (const finding of verbose ? findings : failing) console.log(`      ${described(finding)}`)
  return counts
}

if (folders.length === 0) skipped('--folder REPOSITORY..., with one healthy repository or more.')
else {
  const all = folders.map(measure)
  const total = (name: keyof (typeof all)[number]) => all.reduce((sum, counts) => sum + counts[name], 0)
  const size = total('megabytes')
  const theirs = total('gitleaks') / size
  figure(`text in ${all.length} repositories`, size, 'MB')
  figure('findings', total('findings') / size, 'per MB', {atMost: Number(theirs.toPrecision(3))})
  figure('  those that fail a build', total('failing') / size, 'per MB')
  figure('  by Gitleaks, each of which fails a build', theirs, 'per MB')
  figure('repositories whose build fails', all.filter(({failing}) => failing > 0).length, 'repositories')
  figure('  with Gitleaks', all.filter(({gitleaks}) => gitleaks > 0).length, 'repositories')
  figure('lines that redaction touches', (2000 * total('masked')) / total('lines'), 'in 2,000', {atMost: 1})
}

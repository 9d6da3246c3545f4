import {extname} from 'node:path'
import {CliError, type RunContext} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {jsonText} from '@terminal221b/kit/json'
import {writeOutputFile} from '@terminal221b/kit/storage'
import {paint} from '@terminal221b/kit/terminal'
import type {Review} from './review/review.ts'
import {textReport} from './text.ts'

type Format = NonNullable<SecurityScanInput['format']>

interface Delivery {
  readonly format: Format
  /** Stdout if absent. */
  readonly file?: string
}

interface FinishedScan {
  readonly result: ScanResult
  readonly input: SecurityScanInput
  readonly review?: Review
}

const FORMAT_BY_EXTENSION: Readonly<Record<string, Format>> = {
  '.json': 'json',
  '.sarif': 'sarif',
  '.rdjson': 'rdjson',
  '.md': 'markdown',
  '.html': 'html',
  '.htm': 'html',
}

const formatByName = (file: string): Format | undefined =>
  FORMAT_BY_EXTENSION[extname(file.replace(/(\.sarif|\.rdjson)\.json$/, '$1'))]

export function formatOf(
  {format, output}: Pick<SecurityScanInput, 'format' | 'output'>,
  {terminal}: RunContext,
): Format {
  if (terminal.json && !output && (format ?? 'json') !== 'json') {
    throw new CliError('usage', `--json and --format ${format} both want stdout.`, ['Drop one, or add --output FILE.'])
  }
  return format ?? formatByName(output ?? '') ?? (terminal.json ? 'json' : 'text')
}

/** The reports that are ours to write. Text for stdout, and `--json`, are the host's to print. */
export function deliveriesOf(input: SecurityScanInput, context: RunContext): Delivery[] {
  const format = formatOf(input, context)
  const further = input.alsoOutput.map((file): Delivery => {
    const named = formatByName(file)
    if (named) return {format: named, file}
    throw new CliError('usage', `The name ${file} does not say which report --also-output should write.`, [
      `End it with one of ${Object.keys(FORMAT_BY_EXTENSION).join(', ')}.`,
    ])
  })
  const isOurs = input.output || (format !== 'text' && !context.terminal.json)
  return isOurs ? [{format, file: input.output}, ...further] : further
}

async function reportIn(format: Format, {result, input, review}: FinishedScan, context: RunContext): Promise<string> {
  switch (format) {
    case 'text':
      return paint(textReport(result, input, context), false)
    case 'json':
      return jsonText(result)
    case 'sarif':
      return jsonText((await import('./sarif.ts')).sarifReport(result, input, context))
    case 'markdown':
      return (await import('./markdown.ts')).markdownReport(result, input)
    case 'html':
      return (await import('./html/scan-page.ts')).scanPage(result, input, context)
    case 'github':
      return (await import('./github.ts')).githubReport(result, input, context)
    case 'rdjson':
      return jsonText((await import('./review/rdjson.ts')).rdjsonReport(result, review, context))
  }
}

export async function deliverReports(
  deliveries: readonly Delivery[],
  scan: FinishedScan,
  context: RunContext,
): Promise<void> {
  for (const {format, file} of deliveries) {
    const report = await reportIn(format, scan, context)
    if (file) writeOutputFile(file, report)
    else context.terminal.data(report)
  }
}

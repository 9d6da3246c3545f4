import type {Command} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {inert, isInWorkflow, paint} from '@terminal221b/kit/terminal'
import {deliveriesOf, deliverReports, formatOf} from '../reports/deliver.ts'
import {failing} from '../reports/summary.ts'
import {textReport} from '../reports/text.ts'
import {recordScans} from '../scan/record.ts'
import {runScan} from '../scan/run-scan.ts'

const command: Command<SecurityScanInput, ScanResult> = {
  async run(input, context) {
    const deliveries = deliveriesOf(input, context)
    const review = deliveries.some(({format}) => format === 'rdjson')
      ? new (await import('../reports/review/review.ts')).Review(context)
      : undefined
    const scan = await runScan({...input, ...review?.scanOptions}, context)
    const result = {...scan, ...recordScans([scan], context)}
    await deliverReports(deliveries, {result, input, review}, context)
    return result
  },

  render(result, input, context) {
    if (!input.output && formatOf(input, context) !== 'text') return ''
    const report = textReport(result, input, context)
    return isInWorkflow(context.env) ? inert(paint(report, false)) : report
  },

  outcome: (result, {failOn}) => (!result.complete ? 'refused' : failing(result, failOn).length > 0 ? 'found' : 'done'),
}

export default command

import {counted, escapeControls, grouped, oneLine} from '@terminal221b/contracts'
import type {ScanJob} from '@terminal221b/kit/scanning'
import {Listr, ListrLogger, type ListrTask, ProcessOutput} from 'listr2'

const REFRESH_MS = 100

function taskOf(job: ScanJob): ListrTask {
  const name = escapeControls(oneLine(job.id))
  const title = (): string => {
    if (!job.done()) return name
    const of =
      job.total === undefined
        ? counted(job.done(), 'file version')
        : `${grouped(job.done())} of ${counted(job.total, 'file')}`
    return `${name}: ${of}`
  }
  return {
    title: name,
    async task(_, task) {
      const timer = setInterval(() => (task.title = title()), REFRESH_MS)
      const outcome = await job.outcome.finally(() => clearInterval(timer))
      task.title = name
      // The report gives the reason, as text that has been escaped.
      if (outcome && outcome.status.status !== 'ran') throw new Error(`${name}: ${outcome.status.status}`)
    },
  }
}

/** One line for each scanner on stderr, which must be a terminal. The lines are cleared to make way for the report. */
export async function showProgress(jobs: readonly ScanJob[]): Promise<void> {
  // listr2 draws on its "stdout" and holds back other writes to it, so both of its streams are stderr.
  const processOutput = new ProcessOutput(process.stderr, process.stderr, {leaveEmptyLine: false})
  await new Listr(jobs.map(taskOf), {
    concurrent: true,
    exitOnError: false,
    registerSignalListeners: false,
    forceTTY: true,
    rendererOptions: {clearOutput: true, logger: new ListrLogger({useIcons: true, processOutput})},
  }).run()
}

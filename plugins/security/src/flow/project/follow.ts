import type {ScanRequest} from '@terminal221b/contracts'
import {startWorker} from '@terminal221b/kit/heavy-work'
import {pacer} from '../../code/source-files.ts'
import type {FlowReport, FlowSettings} from './scan-project.ts'

/** With more, it pays to leave this thread to the other scanners. */
const FILES_WORTH_A_THREAD = 300
/** The solver makes many values that die young. */
const LIMITS = {maxYoungGenerationSizeMb: 64, stackSizeMb: 16}

const INLINING = '--max-inlined-bytecode-size-cumulative'
const USUAL_INLINING = 920

/** Runs the rules that follow data, over all of a request's files. */
export async function followData(
  {signal, progress, ...target}: ScanRequest,
  settings: FlowSettings,
): Promise<FlowReport> {
  const request = {...target, ...settings}
  const report = (done: number): void => progress(Math.floor(done * target.files.length))
  if (target.files.length + (target.related?.files.length ?? 0) < FILES_WORTH_A_THREAD) {
    const pause = pacer(signal)
    return (await import('./scan-project.ts')).scanProject(request, (done) => (report(done), pause()))
  }
  const {setFlagsFromString} = await import('node:v8')
  // The solver is one large recursion, which V8 inlines into itself at length. Less of that saves a fifth of the CPU time.
  setFlagsFromString(`${INLINING}=200`)
  const thread = startWorker(import.meta.url, '#flow-thread', {
    workerData: request,
    resourceLimits: LIMITS,
  })
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason))
      thread.on('message', (message: number | FlowReport) =>
        typeof message === 'number' ? report(message) : resolve(message),
      )
      thread.on('error', reject)
    })
  } finally {
    setFlagsFromString(`${INLINING}=${USUAL_INLINING}`)
    void thread.terminate()
  }
}

import {availableParallelism} from 'node:os'
import type {Worker} from 'node:worker_threads'
import {startWorker} from '@terminal221b/kit/heavy-work'
import {type Job, type LoweringResult, lowerShare, type Queue} from './lower-share.ts'

/** Less is done before another thread has warmed up. */
const BYTES_WORTH_A_HELPER = 600_000
const MAX_HELPERS = 3

async function startHelpers(queue: Queue, bytes: number): Promise<Worker[]> {
  const count = Math.min(
    MAX_HELPERS,
    availableParallelism() - 1,
    queue.jobs.length - 1,
    Math.floor(bytes / BYTES_WORTH_A_HELPER),
  )
  if (count <= 0) return []
  return Array.from({length: count}, () => startWorker(import.meta.url, '#flow-helper', {workerData: queue}))
}

/** Lowers the files on as many threads as they are worth. */
export async function lowerAll(
  jobs: readonly (Job & {readonly size: number})[],
  settings: Pick<Queue, 'version' | 'storeFolder'>,
  isLarge: boolean,
  pause: (done: number) => Promise<void> | undefined,
): Promise<LoweringResult[]> {
  // The largest go first, so that the threads end together.
  const queue = {
    ...settings,
    jobs: jobs.toSorted((a, b) => b.size - a.size),
    taken: new Int32Array(new SharedArrayBuffer(4)),
  }
  const helpers = await startHelpers(
    queue,
    jobs.reduce((sum, {size}) => sum + size, 0),
  )
  const all: LoweringResult[] = []
  try {
    const helped = helpers.map(
      (helper) =>
        new Promise<void>((resolve, reject) => {
          helper.on('message', (done?: LoweringResult) => (done ? all.push(done) : resolve())).on('error', reject)
        }),
    )
    await Promise.all([lowerShare(queue, !isLarge, (done) => pause(all.push(done))), ...helped])
    return all
  } finally {
    for (const helper of helpers) void helper.terminate()
  }
}

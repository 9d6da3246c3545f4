import {once} from 'node:events'
import {availableParallelism} from 'node:os'
import {setImmediate} from 'node:timers/promises'
import type {Worker} from 'node:worker_threads'
import type {ScanReport, ScanRequest} from '@terminal221b/contracts'
import {byText} from '@terminal221b/kit/findings'
import {startWorker} from '@terminal221b/kit/heavy-work'
import {optimiseAsUsual} from './optimiser.ts'
import {type FileQueue, type PartialReport, scanShare} from './scan-share.ts'

/** Fewer are done before a second thread has warmed up. A third would take the scan past 150 MB. */
const FILES_WORTH_A_HELPER = 3000

async function startHelper(queue: FileQueue, isAlone: boolean): Promise<Worker | undefined> {
  if (queue.files.length < FILES_WORTH_A_HELPER || availableParallelism() < 2) return undefined
  const resourceLimits = {maxYoungGenerationSizeMb: 4}
  const workerData = {...queue, files: queue.files.toReversed(), isAlone}
  return startWorker(import.meta.url, '#secrets-helper', {workerData, resourceLimits})
}

export async function scanFiles(request: ScanRequest): Promise<ScanReport> {
  const {root, files, signal, progress} = request
  const queue = {root, files, taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))}
  const pause = async (): Promise<void> => {
    progress(Math.min(Atomics.load(queue.taken, 0), files.length) - 1)
    await setImmediate()
    signal.throwIfAborted()
  }
  const isAlone = request.only === 'secret'
  const helper = await startHelper(queue, isAlone)
  try {
    const helped = helper ? [once(helper, 'message', {signal}).then(([share]): PartialReport => share)] : []
    const shares = await Promise.all([scanShare(queue, pause), ...helped]).finally(() => helper && optimiseAsUsual())
    progress(files.length)
    const found = shares.flatMap(({findings}) => findings)
    return {
      findings: found.length > 0 ? await (await import('../fixes/secret/offer.ts')).withFixes(found, request) : [],
      skipped: shares.flatMap(({skipped}) => skipped),
      failed: shares.flatMap(({failed}) => failed).sort((a, b) => byText(a.path, b.path)),
      bytes: shares.reduce((sum, {bytes}) => sum + bytes, 0),
    }
  } finally {
    void helper?.terminate()
  }
}

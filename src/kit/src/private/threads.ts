import {createRequire} from 'node:module'
import type {Worker, WorkerOptions} from 'node:worker_threads'

/** Runs a module of the caller's own package, named under `imports` in its package.json. `from` is `import.meta.url`. */
export function startWorker(
  from: string,
  entry: `#${string}`,
  {workerData, resourceLimits}: Pick<WorkerOptions, 'workerData' | 'resourceLimits'>,
): Worker {
  const threads = process.getBuiltinModule('node:worker_threads')
  return new threads.Worker(createRequire(from).resolve(entry), {workerData, resourceLimits})
}

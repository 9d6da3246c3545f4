// For work that keeps a core busy: a thread to do it on, and a limit on its time.
export {startWorker} from '../private/threads.ts'
export {TimeLimit} from '../private/time-limit.ts'

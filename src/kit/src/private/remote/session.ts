import {once} from 'node:events'
import type {Ending, Supervision} from '../commands/supervise.ts'
import {type Connection, newMark} from './connection.ts'
import {launcher, type RemoteLaunch} from './launcher.ts'

/** The launcher's own two pauses, and a little more. */
const GRACE_MS = 5000
const MAX_TIMER_MS = 2 ** 31 - 1
const KEPT_BEFORE_MARK = 2000

/** Runs a launcher to its end, and says why it ended. Its status is in its scratch folder. */
export async function runSession(
  connection: Connection,
  launch: RemoteLaunch,
  {signal, timeoutMs, onOutput}: Omit<Supervision, 'scratch'>,
): Promise<Ending['ended']> {
  const mark = newMark()
  const script = launcher(launch, mark)
  const child = connection.session()
  child.stdin.on('error', () => {}).write(script)
  const beforeMark: Record<string, string | undefined> = {stdout: '', stderr: ''}
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      if (beforeMark[stream] === undefined) return onOutput?.(text, stream)
      const [before = '', after] = (beforeMark[stream] + text).split(mark)
      beforeMark[stream] = after === undefined ? before.slice(-KEPT_BEFORE_MARK) : undefined
      if (after) onOutput?.(after, stream)
    })
  }

  let ended: Ending['ended'] = 'exited'
  const timers: NodeJS.Timeout[] = []
  const giveUp = (): void => {
    child.kill()
    // The master holds the other ends, for as long as a stray remote process keeps the session open.
    for (const stream of child.stdio) stream?.destroy()
  }
  const stop = (why: Ending['ended']): void => {
    if (ended !== 'exited') return
    ended = why
    child.stdin.end()
    timers.push(setTimeout(giveUp, GRACE_MS))
  }
  const interrupt = (): void => stop('interrupted')
  if (timeoutMs !== undefined) timers.push(setTimeout(() => stop('timeout'), Math.min(timeoutMs, MAX_TIMER_MS)))
  if (signal.aborted) interrupt()
  signal.addEventListener('abort', interrupt)
  try {
    await once(child, 'close')
    // No mark came, so these are ssh's own words on why there was no session.
    if (beforeMark.stderr) onOutput?.(beforeMark.stderr, 'stderr')
    return ended
  } finally {
    for (const timer of timers) clearTimeout(timer)
    signal.removeEventListener('abort', interrupt)
  }
}

import type {RunContext} from '@terminal221b/contracts'
import type {ServeStatusResult} from '@terminal221b/contracts/commands/serve-status'
import type {ServeStopResult} from '@terminal221b/contracts/commands/serve-stop'
import {stateFiles} from '@terminal221b/kit/storage'
import {lockPath, socketPath} from '../protocol.ts'
import {greet} from './greeting.ts'

export async function serverStatus(context: RunContext): Promise<ServeStatusResult> {
  const {channel} = (await greet(context)) ?? {}
  if (!channel) return {running: false, socket: socketPath(context.directories), sessions: []}
  return channel.request('status').finally(() => channel.close())
}

/** Returns once another server could start. */
export async function stopServer(context: RunContext): Promise<ServeStopResult> {
  const greeting = await greet(context)
  if (!greeting) return {stopped: false}
  greeting.channel.notify('stop')
  await greeting.channel.closed
  await stateFiles(context.directories).withLock(
    lockPath(context.directories),
    {name: 'the socket', signal: context.signal},
    () => {},
  )
  return {stopped: true, pid: greeting.pid}
}

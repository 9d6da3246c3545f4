import {existsSync} from 'node:fs'
import type {OpenOptions, RunContext, Session} from '@terminal221b/contracts'
import {isRemoteAddress} from '@terminal221b/kit/remote'
import {openSession} from '../session/open.ts'
import {socketPath} from './protocol.ts'

/** Other callers may lend a session services of their own, which would not cross the socket. */
const ATTACHING_COMMANDS = ['chat', 'tui', 'run']

/** Opens a session in the server if one is running, and otherwise in this process. */
export async function attachOrOpen(options: OpenOptions, context: RunContext): Promise<Session> {
  const mayAttach = ATTACHING_COMMANDS.includes(options.command) && !context.env.TERMINAL221B_NO_SERVE
  // The link that the user signed in to is this process's.
  const isRemote = isRemoteAddress(options.workspace ?? '')
  const openHere = async (warning?: string): Promise<Session> =>
    (await openSession(options, context, warning)).withPermissions(options)
  if (!mayAttach || isRemote || !existsSync(socketPath(context.directories))) return openHere()
  const {attach} = await import('./client/attach.ts')
  const outcome = await attach(options, context, (again) => attachOrOpen(again, context))
  return outcome.session ?? openHere(outcome.warning)
}

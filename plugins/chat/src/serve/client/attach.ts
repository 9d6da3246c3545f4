import {resolve} from 'node:path'
import {messageOf, type OpenOptions, programFor, type RunContext, type Session} from '@terminal221b/contracts'
import {interruptible} from '../../waiting.ts'
import {differenceBetween, setupOf} from '../setup.ts'
import {RemoteSession, type Reopen} from './remote-session.ts'
import {greet, type Greeting} from './greeting.ts'

const ON_ITS_OWN = 'This session runs on its own, outside the queue.'
const ADDRESS = /^\w+:\/\//

/** With no session, the caller is to open its own, and to pass on the warning if there is one. */
export async function attach(
  options: OpenOptions,
  context: RunContext,
  reopen: Reopen,
): Promise<{session?: Session; warning?: string}> {
  const remote = new RemoteSession(options, context, reopen)
  let greeting: Greeting | undefined
  try {
    greeting = await greet(context, {event: (event) => remote.take(event)})
  } catch (error) {
    context.signal.throwIfAborted()
    return {warning: `The server was passed over. ${messageOf(error)} ${ON_ITS_OWN}`}
  }
  if (!greeting) return {}

  const {channel, pid, setup} = greeting
  try {
    const difference = differenceBetween(setup, setupOf(context))
    if (difference) {
      channel.close()
      const advice = `To use the server, stop it (${programFor(context.env)} serve stop) and start it from this shell.`
      return {warning: `The server (process ${pid}) ${difference}. ${ON_ITS_OWN} ${advice}`}
    }
    const {workspace: place = context.workspace.root} = options
    const workspace = ADDRESS.test(place) ? place : resolve(place)
    const env = {...context.env, HOME: context.directories.home, TERMINAL221B_CLIENT_CWD: process.cwd()}
    await interruptible(
      channel.request('open', {pid: process.pid, env, options: {...options, workspace}}),
      context.signal,
    )
    return {session: remote.sessionOn(channel)}
  } catch (error) {
    channel.close()
    throw error
  }
}

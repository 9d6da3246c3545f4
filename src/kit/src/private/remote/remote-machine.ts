import {oneLine, type RunContext} from '@terminal221b/contracts'
import type {Machine} from '../commands/machine.ts'
import {bubblewrap, trialArguments} from '../sandbox/bubblewrap.ts'
import {type FoundBackend, INSTALL, NAMESPACES} from '../sandbox/find-backend.ts'
import {seccompFilter} from '../sandbox/seccomp.ts'
import {trustedProgram} from '../sandbox/site.ts'
import {executeRemotely} from './execute.ts'
import {type Place, remoteSite, withEnvironment} from './remote-site.ts'

async function findRemoteBackend(place: Place, context: RunContext): Promise<FoundBackend> {
  const {link, host} = place
  const missing = (why: string, ...suggestions: string[]): FoundBackend => ({
    state: 'missing',
    reason: `There is no sandbox on ${link.host}: ${why}.`,
    suggestions,
  })
  if (host.system !== 'linux' || !seccompFilter(true, host.arch))
    return missing(`it runs ${oneLine(`${host.system} on ${host.arch}`)}`, 'Use Linux on x86-64 or ARM64.')
  const site = remoteSite(place, context, context.signal)
  const [program, flock] = await site.disk.settle(() => ['bwrap', 'flock'].map((name) => trustedProgram(name, site)))
  if (!program) return missing('bwrap is not on its PATH', INSTALL)
  if (!flock) return missing('flock is not on its PATH', 'Install util-linux there.')
  const {status, errors} = await link.connection.request(withEnvironment({}, [program, ...trialArguments()]))
  if (status === 0) return {state: 'ready', backend: bubblewrap(program, host.arch)}
  const reason = `bubblewrap is installed on ${link.host} but does not work: ${oneLine(errors.trim()) || 'it failed'}`
  return {state: 'broken', reason, suggestions: NAMESPACES}
}

export function remoteMachine(place: Place, context: RunContext): Machine {
  return {
    look(work) {
      const site = remoteSite(place, context, context.signal)
      return site.disk.settle(() => work(site))
    },
    findBackend: () => findRemoteBackend(place, context),
    execute: (approved, request) => executeRemotely(approved, request, place, context),
  }
}

import {CliError, oneLine, type RunContext} from '@terminal221b/contracts'
import type {Executor} from '../commands/executor.ts'
import {bubblewrap, trialArguments} from '../sandbox/bubblewrap.ts'
import {type FoundBackend, INSTALL} from '../sandbox/find-backend.ts'
import {repairAdvice} from '../sandbox/repair.ts'
import {seccompFilter} from '../sandbox/seccomp.ts'
import {trustedProgram} from '../sandbox/command-host.ts'
import {executeRemotely} from './execute.ts'
import {type RemoteTarget, remoteHost, withEnvironment} from './remote-host.ts'

async function findRemoteBackend(target: RemoteTarget, context: RunContext): Promise<FoundBackend> {
  const {link, info} = target
  const missing = (why: string, ...suggestions: string[]): FoundBackend => ({
    state: 'missing',
    reason: `There is no sandbox on ${link.host}: ${why}.`,
    suggestions,
  })
  if (info.system !== 'linux' || !seccompFilter(true, info.arch))
    return missing(`it runs ${oneLine(`${info.system} on ${info.arch}`)}`, 'Use Linux on x86-64 or ARM64.')
  const host = remoteHost(target, context, context.signal)
  const [program, flock] = await Promise.all(['bwrap', 'flock'].map((name) => trustedProgram(name, host)))
  if (!program) return missing('bwrap is not on its PATH', INSTALL)
  if (!flock) return missing('flock is not on its PATH', 'Install util-linux there.')
  const {status, errors} = await link.connection.request(withEnvironment({}, [program, ...trialArguments()]))
  if (status === 0) return {state: 'ready', backend: bubblewrap(program, info.arch)}
  const reason = `bubblewrap is installed on ${link.host} but does not work: ${oneLine(errors.trim()) || 'it failed'}`
  return {state: 'broken', reason, suggestions: await repairAdvice(program, host.disk)}
}

export function remoteExecutor(target: RemoteTarget, context: RunContext): Executor {
  return {
    host: () => remoteHost(target, context, context.signal),
    findBackend: () => findRemoteBackend(target, context),
    execute: (approved, request) => executeRemotely(approved, request, target, context),
    async forward(port) {
      throw new CliError('usage', `A job's port cannot be opened over SSH.`, [
        `Start the job with the network, and run: ssh -L ${port}:localhost:${port} ${target.link.host}`,
      ])
    },
    close() {},
  }
}

import {existsSync} from 'node:fs'
import {messageOf, type SandboxStatus} from '@terminal221b/contracts'
import type {Backend} from './backend.ts'
import {localBubblewrap, tryBubblewrap} from './bubblewrap.ts'
import {repairAdvice} from './repair.ts'
import {SANDBOX_EXEC, seatbelt, trySeatbelt} from './seatbelt.ts'
import {seccompFilter} from './seccomp.ts'
import {type CommandHost, trustedProgram} from './command-host.ts'

export type FoundBackend = {state: 'ready'; backend: Backend} | Exclude<SandboxStatus, {state: 'ready'}>

export const INSTALL = 'Install bubblewrap: apt install bubblewrap, dnf install bubblewrap or pacman -S bubblewrap.'

async function tried(backend: Backend, trial: Promise<void>, advice: () => Promise<string[]>): Promise<FoundBackend> {
  try {
    await trial
    return {state: 'ready', backend}
  } catch (error) {
    const said = error instanceof Error && 'stderr' in error ? String(error.stderr).trim() : messageOf(error)
    return {
      state: 'broken',
      reason: `${backend.name} is installed but does not work: ${said || 'it failed'}`,
      suggestions: await advice(),
    }
  }
}

export async function findBackend(host: CommandHost): Promise<FoundBackend> {
  if (process.platform === 'darwin' && existsSync(SANDBOX_EXEC)) {
    return tried(seatbelt, trySeatbelt(), async () => ['sandbox-exec cannot run inside another sandbox.'])
  }
  if (process.platform !== 'linux' || !seccompFilter(true, process.arch)) {
    const reason = `There is no sandbox for ${process.platform} on ${process.arch}.`
    return {state: 'missing', reason, suggestions: ['Use Linux on x86-64 or ARM64, WSL 2 or macOS.']}
  }
  const program = await trustedProgram('bwrap', host)
  if (!program) return {state: 'missing', reason: 'There is no sandbox: bwrap is not on PATH.', suggestions: [INSTALL]}
  return tried(localBubblewrap(program), tryBubblewrap(program), () => repairAdvice(program, host.disk))
}

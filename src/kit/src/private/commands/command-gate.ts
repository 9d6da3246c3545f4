import type {CommandGate, RunContext} from '@terminal221b/contracts'
import type {Executor} from './executor.ts'

/** Every run makes one, so the parser and the sandbox are loaded only when a method is called. */
export function createCommandGate(
  context: RunContext,
  remote?: (context: RunContext) => Promise<Executor>,
): CommandGate {
  let opened: Promise<CommandGate> | undefined
  const gate = (): Promise<CommandGate> =>
    (opened ??= import('./open-gate.ts').then(async ({openGate}) => openGate(context, await remote?.(context))))
  return {
    judge: async (command) => (await gate()).judge(command),
    sandbox: async () => (await gate()).sandbox(),
    check: async (request) => (await gate()).check(request),
    run: async (request) => (await gate()).run(request),
  }
}

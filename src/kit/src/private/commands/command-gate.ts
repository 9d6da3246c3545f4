import type {RunContext} from '@terminal221b/contracts'
import type {Executor} from './executor.ts'
import type {OpenGate} from './open-gate.ts'

/** Every run makes one, so the parser and the sandbox are loaded only when a method is called. */
export function createCommandGate(context: RunContext, remote?: (context: RunContext) => Promise<Executor>): OpenGate {
  let opened: Promise<OpenGate> | undefined
  const gate = (): Promise<OpenGate> =>
    (opened ??= import('./open-gate.ts').then(async ({openGate}) => openGate(context, await remote?.(context))))
  return {
    judge: async (command) => (await gate()).judge(command),
    sandbox: async () => (await gate()).sandbox(),
    check: async (request) => (await gate()).check(request),
    run: async (request) => (await gate()).run(request),
    jobs: {
      list: async () => (await opened)?.jobs.list() ?? [],
      read: async (id, options) => (await gate()).jobs.read(id, options),
      stop: async (id) => (await (id === undefined ? opened : gate()))?.jobs.stop(id),
      forward: async (port) => (await gate()).jobs.forward(port),
    },
    close: () => void opened?.then((open) => open.close()).catch(() => {}),
  }
}

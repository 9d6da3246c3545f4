import {
  client,
  type ClientApp,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk'
import type {PermitRequest, RunContext, RuntimeGates} from '@terminal221b/contracts'
import {protocolError} from '../wire.ts'
import type {Recorder} from './recorder.ts'
import {Terminals} from './terminals.ts'

/** Gives the gates of the turn in progress, and throws if there is none. */
type CurrentGates = () => RuntimeGates

const NO_SINGLE_APPROVAL =
  'The agent offered no way to allow just this once, and a standing approval would bypass the gate.'

/** A standing answer is never chosen, since the agent would then stop asking. */
async function answerPermission(
  {toolCall, options}: RequestPermissionRequest,
  gates: RuntimeGates,
  recorder: Recorder,
  {journal}: RunContext,
): Promise<RequestPermissionResponse> {
  const [allow, reject] = ['allow_once', 'reject_once'].map((wanted) => options.find(({kind}) => kind === wanted))
  const permit = async (request: PermitRequest): Promise<boolean> => {
    if (allow) return gates.permit(request)
    journal.append({
      kind: 'action.decided',
      callId: request.callId,
      decision: 'denied',
      by: 'policy',
      reasons: [NO_SINGLE_APPROVAL],
    })
    journal.append({kind: 'runtime.said', type: 'error', text: NO_SINGLE_APPROVAL})
    return false
  }
  const chosen = (await recorder.decide(toolCall, permit)) ? allow : reject
  return {
    outcome:
      chosen && !gates.signal.aborted ? {outcome: 'selected', optionId: chosen.optionId} : {outcome: 'cancelled'},
  }
}

/** Answers what an agent may ask of its client. Every answer and every error is redacted. */
export function clientFor(current: CurrentGates, recorder: Recorder, context: RunContext): ClientApp {
  const redact = (text: string): string => context.outbound.redact(text).text
  const terminals = new Terminals(redact)
  const gated = async <Result>(work: (gates: RuntimeGates) => Promise<Result>): Promise<Result> => {
    try {
      recorder.settle()
      return await work(current())
    } catch (error) {
      throw protocolError(error, redact)
    }
  }

  return client({name: 'terminal221b'})
    .onRequest('session/request_permission', ({params}) =>
      gated((gates) => answerPermission(params, gates, recorder, context)).catch(() => ({
        outcome: {outcome: 'cancelled' as const},
      })),
    )
    .onRequest('fs/read_text_file', ({params: {path, line, limit}}) =>
      gated(async (gates) => {
        const first = Math.max(0, (line ?? 1) - 1)
        const lines = (await gates.read(path)).split(/(?<=\n)/)
        return {content: lines.slice(first, first + (limit ?? Infinity)).join('')}
      }),
    )
    .onRequest('fs/write_text_file', ({params: {path, content}}) => gated((gates) => gates.write(path, content)))
    .onRequest('terminal/create', ({params}) =>
      gated(async (gates) => ({terminalId: await terminals.create(params, gates)})),
    )
    .onRequest('terminal/output', ({params}) => terminals.output(params.terminalId))
    .onRequest('terminal/wait_for_exit', ({params}) => terminals.exit(params.terminalId))
    .onRequest('terminal/kill', ({params}) => terminals.kill(params.terminalId))
    .onRequest('terminal/release', ({params}) => terminals.release(params.terminalId))
}

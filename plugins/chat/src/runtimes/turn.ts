import {reportOf, type RuntimeReply, type RuntimeSession, type TurnResult} from '@terminal221b/contracts'
import {parseModel} from '@terminal221b/kit/config'
import {Briefing} from '../agent/briefing.ts'
import type {Engine} from '../agent/engine.ts'
import {NO_USAGE} from '../sessions/usage.ts'
import {backgroundFor} from './background.ts'
import {TurnGates} from './gates.ts'
import {watchWorkspace} from './watch.ts'

interface Attached {
  readonly model: string
  readonly session: RuntimeSession
  /** The last event of the conversation that the agent knows of. */
  knows: number
}

const attachments = new WeakMap<Engine, Attached>()

/** The agent of the turn before, if it is still the one wanted. It is let go at a rewind, which it would not forget. */
async function attach(engine: Engine, signal: AbortSignal): Promise<Attached> {
  const {context, settings} = engine
  const earlier = attachments.get(engine)
  if (earlier?.model === settings.model && earlier.session.isOpen) return earlier
  earlier?.session.close()

  const {provider, name} = parseModel(settings.model)
  const runtime = await context.extensions.load('runtimes', provider)
  runtime.check(name, context)
  engine.recordSettings()
  const session = await runtime.open(name, signal, context)
  context.journal.subscribe(({kind}) => kind === 'session.rewound' && session.close())
  context.signal.addEventListener('abort', () => session.close())
  const attached = {model: settings.model, session, knows: -1}
  attachments.set(engine, attached)
  return attached
}

/** One prompt, answered by another vendor's agent under the session's gates. Throws only if the turn cannot start. */
export async function runtimeTurn(prompt: string, engine: Engine, signal: AbortSignal): Promise<TurnResult> {
  const {context, broadcast, conversation} = engine
  const {journal, outbound} = context
  // The agent reads files by itself, and reports what it saw.
  await outbound.learnSecrets()
  // Before it starts, since an agent can change files from its first moment.
  const reportChanges = watchWorkspace(context)
  const attached = await attach(engine, signal).catch((error: unknown) => {
    reportChanges()
    throw error
  })
  const turn = engine.status.turns + 1
  engine.closeOpenCalls()
  journal.append({kind: 'turn.started', turn, prompt})

  const gates = new TurnGates(engine, signal)
  let text = ''
  const stopListening = journal.subscribe((event) => {
    if (event.kind === 'runtime.said' && event.type === 'reply') text = event.text
  })
  const answer = async (): Promise<RuntimeReply> => {
    await new Briefing(engine).attach(prompt)
    const background = backgroundFor(engine, attached.knows)
    if (background) journal.append({kind: 'runtime.prompted', text: background})
    const texts = [background, prompt].filter(Boolean).map((part) => outbound.redact(part).text)
    return attached.session.prompt({texts, gates, signal, onDelta: (delta) => broadcast.emit({type: 'delta', delta})})
  }
  const {cost, ...ending} = await answer().catch(
    (error: unknown): Pick<TurnResult, 'ended' | 'error'> & {cost?: number} =>
      signal.aborted ? {ended: 'interrupted'} : {ended: 'failed', error: reportOf(error)},
  )
  await gates.close()
  stopListening()
  broadcast.emit({type: 'settled'})
  reportChanges()
  journal.append({kind: 'turn.finished', turn, ...ending, cost})
  attached.knows = conversation.items.at(-1)?.event.seq ?? -1
  return {...ending, text, usage: NO_USAGE, refused: gates.refused}
}

import type {EventBody} from '@terminal221b/contracts/records/event'
import {JournalWriter} from '../../src/kit/src/private/journal/writer.ts'
import type {Project} from './cli.ts'

const MODEL = 'anthropic:claude-sonnet-5-6'
const TURNS_BETWEEN_COMPACTIONS = 150
const KEPT_TURNS = 20
const MESSAGES_PER_TURN = 4

const sourceOf = (turn: number) =>
  Array.from(
    {length: 30},
    (_, line) => `${line + 1}\texport const value${line} = compute(${turn}, ${line}) // a step`,
  ).join('\n')

const answerOf = (turn: number) =>
  `## Answer ${turn}\n\nThe module computes **thirty values**, each from \`compute\`.\n\n- It has no side effects.\n- Nothing imports it yet.\n\n\`\`\`ts\nexport const total = compute(${turn}, 0)\n\`\`\``

/** A prompt, a read of 30 lines and an answer in Markdown, as the agent journals them. */
function* eventsOfTurn(turn: number): Generator<EventBody> {
  const [prompt, path, callId, text] = [
    `Explain module ${turn}.`,
    `src/module-${turn}.ts`,
    `call_${turn}`,
    sourceOf(turn),
  ]
  const request = {
    kind: 'model.requested',
    model: MODEL,
    endpoint: 'http://127.0.0.1',
    purpose: 'turn',
    redactions: [],
  } as const
  const reply = {
    kind: 'model.replied',
    model: MODEL,
    purpose: 'turn',
    usage: {inputTokens: 25, outputTokens: 9},
  } as const
  const call = {type: 'tool-call', id: callId, name: 'read', input: {path}} as const
  yield {kind: 'turn.started', turn, prompt}
  yield {...request, messages: [{role: 'user', content: [{type: 'text', text: prompt}]}]}
  yield {...reply, message: {role: 'assistant', content: [call]}, stopReason: 'tool-use'}
  yield {kind: 'tool.started', callId, name: 'read', input: {path}, label: path, by: 'model'}
  yield {kind: 'tool.finished', callId, name: 'read', status: 'ok', output: text, summary: '30 lines'}
  yield {...request, messages: [{role: 'user', content: [{type: 'tool-result', callId, text}]}]}
  yield {...reply, message: {role: 'assistant', content: [{type: 'text', text: answerOf(turn)}]}, stopReason: 'end'}
  yield {kind: 'turn.finished', turn, ended: 'done'}
}

/**
 * Stores a finished chat of this many turns in the project's home, and gives its id. It is compacted about as often as a
 * window of 128,000 tokens would need. Its last answer is headed "Answer N".
 */
export function longSession(project: Project, turns = 2000): string {
  const run = {command: 'chat', workspace: project.root, productVersion: '0.1.0'}
  const journal = new JournalWriter({stateFolder: project.state, run, redact: (text) => text})
  const settings = {model: MODEL, mode: 'standard', approve: 'off', sandbox: 'standard', network: false} as const
  journal.append({kind: 'session.configured', settings})
  for (let turn = 1; turn <= turns; turn++) {
    for (const event of eventsOfTurn(turn)) journal.append(event)
    if (turn % TURNS_BETWEEN_COMPACTIONS !== 0) continue
    const counts = {replaced: TURNS_BETWEEN_COMPACTIONS * MESSAGES_PER_TURN, kept: KEPT_TURNS * MESSAGES_PER_TURN}
    journal.append({
      kind: 'session.compacted',
      summary: `The modules up to ${turn} were explained.`,
      ...counts,
      automatic: true,
    })
    journal.append({kind: 'session.configured', settings})
  }
  journal.close({kind: 'run.finished', exitCode: 0})
  return journal.sessionId
}

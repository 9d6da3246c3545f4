import {
  type ApprovalReply,
  type ApprovalRequest,
  CliError,
  type ErrorCode,
  lines,
  oneLine,
  type RunContext,
  type Session,
  styled,
  type Terminal,
  type Text,
  type ToolEntry,
} from '@terminal221b/contracts'
import type {AgentsRunInput, AgentsRunResult} from '@terminal221b/contracts/commands/agents-run'
import {decodeText, isBinary, MB} from '@terminal221b/kit/text'
import {plainText} from '../wire.ts'
import {definitionOf} from './definition.ts'

const INTERRUPTED_EXIT_CODE = 130
const MARKS = {
  ok: styled('green', '✓'),
  failed: styled('red', '✗'),
  refused: styled('yellow', '⊘'),
  interrupted: styled('yellow', '–'),
}

type Tally = Pick<AgentsRunResult, 'actions' | 'changed' | 'observed' | 'costUsd'>

export const isComplete = ({ended, refused}: Pick<AgentsRunResult, 'ended' | 'refused'>): boolean =>
  ended === 'done' && !refused.some(({needsApproval}) => needsApproval)

function questionText(request: ApprovalRequest): Text {
  if (request.kind === 'write') {
    const findings = request.newFindings.map(
      ({severity, rule, path}) => `This adds a ${severity} finding, ${rule}, to ${oneLine(path)}.`,
    )
    return [
      request.display,
      lines(findings),
      'Type ',
      styled('bold', 'APPLY'),
      ' to allow this change. Anything else denies: ',
    ]
  }
  if (request.kind === 'tool')
    return [
      lines([styled('bold', oneLine(request.name)), JSON.stringify(request.input, undefined, 2)]),
      'Allow it? [y/N] ',
    ]
  const {command, sandboxed, judgement} = request
  const place = sandboxed ? 'Run it in the sandbox' : ['Let it run ', styled('red', 'outside the sandbox')]
  const reasons = judgement.reasons.map((reason) => styled('dim', `  ${reason}`))
  return [lines([styled('bold', command.replace(/^/gm, '$ ')), ...reasons]), place, ` (${judgement.risk} risk)? [y/N] `]
}

async function replyTo(request: ApprovalRequest, terminal: Terminal): Promise<ApprovalReply> {
  const typed = (await terminal.ask(questionText(request)))?.trim() ?? ''
  return {answer: (request.kind === 'write' ? /^APPLY$/ : /^y(es)?$/i).test(typed) ? 'once' : 'deny'}
}

const stepLine = ({status, name, label, summary = ''}: ToolEntry): Text =>
  lines([[MARKS[status], ' ', styled('bold', oneLine(name)), ` ${oneLine(label)}  `, styled('dim', oneLine(summary))]])

/** Steps and questions go to stderr. The agent's words are held back until it is known that they are not its last. */
function attend(session: Session, {terminal, signal}: RunContext): void {
  let remark = ''
  let asked: string | undefined
  const note = (text: Text): void => {
    if (!terminal.json) terminal.note([styled('dim', remark), text])
    remark = ''
  }
  session.subscribe((event) => {
    const approval = event.type === 'status' ? event.status.approval : undefined
    if (approval && approval.id !== asked) {
      asked = approval.id
      note('')
      // It fails only once the turn has been interrupted, or has ended without the answer.
      replyTo(approval, terminal)
        .then((reply) => session.answer(approval.id, reply))
        .catch(() => {})
    }
    if (event.type !== 'entry') return
    const {entry} = event
    if (entry.type === 'assistant') remark = `${entry.text.trim()}\n`
    else if (entry.type === 'tool') note(stepLine(entry))
    else if (entry.type === 'notice' && entry.level === 'info') note(lines([styled('dim', entry.text)]))
    else if (entry.type === 'notice' && entry.level === 'warning' && !signal.aborted)
      terminal.warn(plainText(entry.text))
  })
}

function tally(session: Session): () => Tally {
  const actions = new Map<string, Tally['actions'][number]>()
  const changed = new Set<string>()
  const observed = new Set<string>()
  let costUsd: number | undefined
  session.subscribe((message) => {
    if (message.type !== 'journal') return
    const {event} = message
    if (event.kind === 'tool.started' && event.action)
      actions.set(event.callId, {tool: event.name, label: event.label, decision: 'observed'})
    if (event.kind === 'action.decided') Object.assign(actions.get(event.callId) ?? {}, {decision: event.decision})
    if (event.kind === 'write.applied') for (const {path} of event.files) changed.add(path)
    if (event.kind === 'command.finished') for (const {path} of event.observed) changed.add(path)
    if (event.kind === 'runtime.observed') for (const {path} of event.observed) observed.add(path)
    if (event.kind === 'turn.finished') costUsd = event.cost
  })
  return () => ({actions: [...actions.values()], changed: [...changed].sort(), observed: [...observed], costUsd})
}

export async function runTask(input: AgentsRunInput, context: RunContext): Promise<AgentsRunResult> {
  const {name, resume, allowUnsandboxed, mode, approve, sandbox, network} = input
  const {terminal, extensions} = context
  definitionOf(name, context)
  const piped = await terminal.readStdin({maxBytes: MB, optional: !input.stdin})
  if (isBinary(piped))
    throw new CliError('invalid_input', 'Standard input is not text.', ['Pipe in text, such as a log or a diff.'])
  const parts = [input.prompt ?? '', decodeText(piped).replaceAll('\r\n', '\n').trimEnd()]
  const prompt = parts.filter((part) => part.trim()).join('\n\nAttached from standard input:\n\n')
  if (!prompt)
    throw new CliError('usage', 'There is no task to run.', ['Give a PROMPT, or pipe one to standard input.'])

  const settings = {model: `acp:${name}`, mode, approve, sandbox, network}
  const options = {command: 'agents run', unattended: !terminal.interactive, resume, allowUnsandboxed, settings}
  const session = await (await extensions.load('agent')).open(options, context)
  attend(session, context)
  const totals = tally(session)
  const {text, ended, refused, error} = await session.send(prompt)
  const exitCode = context.signal.aborted ? INTERRUPTED_EXIT_CODE : isComplete({ended, refused}) ? 0 : 1
  await session.close({exitCode, error})
  context.signal.throwIfAborted()
  if (error) throw new CliError(error.code as ErrorCode, error.message, error.suggestions)
  if (refused.some(({needsApproval}) => needsApproval))
    terminal.warn(
      'Calls that needed approval were refused. Run this at a terminal to be asked, or allow more with --approve.',
    )
  if (ended === 'budget') terminal.warn('The agent stopped at its own limit on steps.')
  return {text, agent: name, sessionId: session.status.id, ended, refused, ...totals()}
}

import {
  type ApprovalReply,
  type ApprovalRequest,
  type Choice,
  counted,
  oneLine,
  type Review,
  styled,
  type Text,
} from '@terminal221b/contracts'
import type {Display} from '../display.tsx'
import {hang, type Row, rowsOf, trimmed, wrapped, wrapRow} from '../text/rows.ts'
import {question, type TypeAhead} from './question.tsx'
import {textQuestion} from './text-question.tsx'

type Answer = ApprovalReply['answer'] | 'explain'

const RISK_STYLES = {low: 'green', medium: 'yellow', high: 'red'} as const

const FROM_A_COPY = {
  write: 'This is all that it changed in its copy of the project.',
  command: 'It runs in its copy of the project, whose edits you have not reviewed yet.',
}

/** The request is never wrapped at spaces, which would lose one. */
interface Subject {
  readonly title: string
  readonly request: (width: number) => Row[]
  readonly notes: Text[]
}

function writeNotes({newFindings, checks, repairs}: Review): Text[] {
  return [
    ...newFindings.map(({severity, rule, path, line}) =>
      styled('yellow', oneLine(`Adds a ${severity} finding: ${rule} at ${path}${line ? `:${line}` : ''}`)),
    ),
    ...checks.map(({passed, command}) => [
      passed ? styled('green', 'passed ') : styled('red', 'failed '),
      oneLine(command),
    ]),
    ...repairs.map(({message}) => styled('dim', `Repaired: ${oneLine(message)}`)),
  ]
}

/** A shell acts on characters that a terminal shows as nothing, or as a space. */
const spelledOut = (text: string): string =>
  text.replace(/(?! )[\r\p{Cf}\p{Zs}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)

/** Each line of a command has a mark before it, so that none can pass for the dialog's own words. */
const commandRows = (command: string, width: number): Row[] =>
  rowsOf(styled('bold', spelledOut(command))).flatMap((row, index) =>
    hang(styled('dim', index === 0 ? '$ ' : '> '), wrapRow(row, width - 2, 'characters')),
  )

function subjectOf(request: ApprovalRequest): Subject {
  switch (request.kind) {
    case 'write':
      return {
        title: `Change ${counted(request.files.length, 'file')}?`,
        request: (width) => wrapped(request.display, width, 'characters'),
        notes: writeNotes(request),
      }
    case 'command': {
      const {risk, reasons} = request.judgement
      const place = request.sandboxed ? styled('dim', 'in the sandbox') : styled('red', 'with NO sandbox')
      return {
        title: 'Run this command?',
        request: (width) => commandRows(request.command, width),
        notes: [
          [styled(RISK_STYLES[risk], `${risk} risk`), styled('dim', ', '), place],
          ...reasons.map((reason) => styled('dim', oneLine(reason))),
          ...request.rules.map((rule) => [styled('dim', '“Always allow” saves the rule: '), oneLine(rule)]),
        ],
      }
    }
    case 'tool':
      return {
        title: `Use the tool ${request.name}?`,
        request: (width) => wrapped(JSON.stringify(request.input, undefined, 2), width, 'characters'),
        notes: [],
      }
  }
}

/** Undefined if the user wants the turn stopped instead, or `signal` withdrew the request. */
export async function askApproval(
  request: ApprovalRequest,
  {display, typeAhead, signal}: {display: Display; typeAhead: TypeAhead; signal: AbortSignal},
): Promise<ApprovalReply | undefined> {
  const {agent} = request
  const {title: action, notes, request: requestRows} = subjectOf(request)
  const title = agent ? `${oneLine(agent.name)} asks: ${action}` : action
  if (agent?.worktree && request.kind !== 'tool') notes.push(styled('dim', FROM_A_COPY[request.kind]))
  const advice = request.explanation?.replace(/\s+/g, ' ')
  if (advice) notes.push([styled('dim', 'A model’s account, which may be wrong: '), styled('italic', advice)])
  const details = (width: number): Row[] => {
    const parts = [trimmed(requestRows(width)), notes.flatMap((note) => wrapped(note, width))]
    // A long diff must not push its warnings out of sight.
    if (request.kind === 'write' && notes.length > 0) parts.reverse()
    return parts.flatMap((rows) => [...rows, []])
  }
  const hasRules = request.kind === 'command' && request.rules.length > 0
  const answers: Choice<Answer>[] = [
    {value: 'deny', label: 'Deny'},
    {value: 'once', label: request.kind === 'write' ? 'Apply' : 'Allow once'},
    ...(hasRules ? [{value: 'always', label: 'Always allow, in this project'} as const] : []),
    {value: 'explain', label: 'Deny, and say what to do instead'},
  ]
  const dialog = question({
    title,
    details,
    answers,
    typeAhead,
    escapeHint: agent ? 'Esc stops all agents' : 'Esc stops the turn',
  })
  for (;;) {
    const answer = await display.ask(dialog, signal)
    if (answer !== 'explain') return answer && {answer}
    const feedback = await display.ask(textQuestion('What should it do instead?'), signal)
    if (feedback !== undefined) return {answer: 'deny', feedback: feedback.trim() || undefined}
  }
}

import type {JournalEvent} from '@terminal221b/contracts/records/event'
import type {ProofSummary} from '@terminal221b/contracts/records/proof-summary'
import {parseJournal} from '@terminal221b/kit/journal'
import {Account, citing, type Passage, type Readers} from './account.ts'
import {AGENT_READERS} from './events/agent.ts'
import {COMMAND_READERS} from './events/command.ts'
import {HISTORY_READERS} from './events/history.ts'
import {OUTBOUND_READERS} from './events/outbound.ts'
import {RUN_READERS} from './events/run.ts'
import {RUNTIME_READERS} from './events/runtime.ts'
import {SCAN_READERS} from './events/scan.ts'
import {SERVICE_READERS} from './events/service.ts'
import {SUBAGENT_READERS} from './events/subagent.ts'
import {TASK_READERS} from './events/task.ts'
import {WRITE_READERS} from './events/write.ts'
import {code, list, page, plain, time} from './markdown.ts'

/** A kind that is missing here is counted as uninterpreted, so adding one to the journal never makes a proof lie. */
const READERS: Readers = {
  ...RUN_READERS,
  ...OUTBOUND_READERS,
  ...SERVICE_READERS,
  ...WRITE_READERS,
  ...COMMAND_READERS,
  ...SCAN_READERS,
  ...TASK_READERS,
  ...AGENT_READERS,
  ...SUBAGENT_READERS,
  ...RUNTIME_READERS,
  ...HISTORY_READERS,
}

type Reader = (event: JournalEvent, account: Account, line: number) => Passage | undefined

export interface Reading {
  readonly summary: ProofSummary
  readonly transcript: string
  readonly diffs: ReadonlyMap<string, string>
}

function noteLooseEnds(account: Account): void {
  const {journal, runs, changes, commands} = account.summary
  if (journal.torn)
    account.caveat('The last line is cut short, as a kill or a write in progress leaves it', journal.lines + 1)
  if (runs[0]?.line !== 1) account.caveat('The journal does not begin with the start of a run', 1)
  for (const {line, finishedAt} of runs) {
    if (!finishedAt)
      account.caveat('A run is unfinished: it was killed, was still going, or its end was cut from the journal', line)
  }
  for (const {line, outcome} of changes) {
    if (outcome === 'unconfirmed')
      account.caveat('A change was approved, and the journal does not show whether it was written', line)
  }
  for (const {line, ended} of commands) {
    if (!ended) account.caveat('A command has no recorded end, so what it changed is unknown', line)
  }
}

/** `complete` may add to the account what other journals show, before its caveats are told. */
export function readJournal(sessionId: string, bytes: Buffer, complete?: (account: Account) => void): Reading {
  const account = new Account(sessionId)
  const {summary} = account
  const passages: {line: number; at?: string; passage: Passage}[] = []
  const uninterpreted = new Map<string, ProofSummary['journal']['uninterpreted'][number]>()

  function passOver(written: unknown, line: number): Passage {
    const kind = typeof written === 'string' ? written : '(not an event)'
    const tally = uninterpreted.get(kind) ?? {kind, count: 0, firstLine: line}
    uninterpreted.set(kind, {...tally, count: tally.count + 1})
    account.caveat(
      'The journal has events that this release cannot interpret, and the report leaves out whatever they record',
      line,
    )
    return [`Not interpreted: ${code(kind)}`]
  }

  const {brokenLines, torn, head} = parseJournal(bytes, (line, event, kind) => {
    const reader = event && (READERS[event.kind] as Reader | undefined)
    const passage = reader ? reader(event, account, line) : passOver(kind, line)
    if (passage) passages.push({line, at: event?.at, passage})
    summary.journal.lines = line
  })
  Object.assign(summary.journal, {head, brokenLines, torn, uninterpreted: [...uninterpreted.values()]})
  noteLooseEnds(account)
  complete?.(account)
  const brokenChain =
    "The journal's chain is broken: it was edited or damaged before signing, so nothing here can be relied on"
  summary.caveats = [...(brokenLines.length > 0 ? [citing(brokenChain, brokenLines)] : []), ...account.caveats]

  const broken = new Set(brokenLines)
  const transcript = page([
    `# Transcript of session ${code(sessionId)}`,
    'Each heading is one line of `journal.jsonl`, with its time in UTC. What is set as code is quoted from the journal.',
    ...(summary.caveats.length > 0 ? ['**Read this first.**', list(summary.caveats.map(plain))] : []),
    ...passages.flatMap(({line, at, passage: [heading, ...blocks]}) => [
      broken.has(line) ? '**The chain is broken here: the next line does not follow from the one before.**' : '',
      `### ${line}. ${heading}${at === undefined ? '' : ` · ${time(at)}`}`,
      ...blocks,
    ]),
  ])
  return {summary, transcript, diffs: account.diffs}
}

import {
  CliError,
  counted,
  isCliError,
  type RewindPlan,
  type RunContext,
  type TurnSummary,
} from '@terminal221b/contracts'
import {type EventOf, lineCount, pathsOf, standingBackwards} from '../history/events.ts'
import type {Delegation} from '../subagents/delegation.ts'
import type {SessionState} from './state.ts'

/** A change through the write gate, the session's own or a subagent's. */
interface Change {
  readonly changeId: string
  readonly paths: readonly string[]
}

function lastingEffects({name, through, paths, unlisted}: EventOf<'subagent.changed'>): [string, string][] {
  if (through === 'memory') return paths.map((note) => [`note ${note}`, `${name} changed it, outside the workspace.`])
  const effects = paths.map((path): [string, string] => [path, `It was changed by a command of ${name}.`])
  return unlisted ? [...effects, ['.', `A command of ${name} changed ${counted(unlisted, 'more file')}.`]] : effects
}

export function turnsOf({journalPath}: SessionState): TurnSummary[] {
  const turns: TurnSummary[] = []
  for (const event of journalPath ? standingBackwards(journalPath) : []) {
    if (event.kind === 'turn.started') turns.push({turn: event.turn, prompt: event.prompt})
  }
  return turns.reverse()
}

/** Why these changes cannot be taken back together, if they cannot. */
async function obstacle(changes: readonly Change[], context: RunContext): Promise<string | undefined> {
  try {
    const changeIds = changes.map(({changeId}) => changeId)
    await (await context.extensions.load('patcher')).preview({kind: 'undo', changeIds}, {}, context)
    return undefined
  } catch (error) {
    if (isCliError(error)) return error.message
    throw error
  }
}

/** `changes` are newest first. A file whose newer change is stuck keeps its older ones too, and is never half restored. */
async function undoable(changes: Change[], stuck: Map<string, string>, context: RunContext): Promise<Change[]> {
  if (changes.length === 0 || !(await obstacle(changes, context))) return changes
  const chosen: Change[] = []
  for (const change of changes) {
    const {paths} = change
    const reason = paths.map((path) => stuck.get(path)).find(Boolean) ?? (await obstacle([...chosen, change], context))
    if (reason) for (const path of paths) stuck.set(path, reason)
    else chosen.push(change)
  }
  return chosen
}

export async function planRewind(
  turn: number,
  state: SessionState,
  delegation: Delegation,
): Promise<RewindPlan & {changeIds: string[]}> {
  const {journalPath, status, context} = state
  if (!journalPath || !Number.isInteger(turn) || turn < 1 || turn > status.turns) {
    throw new CliError('not_found', `There is no turn ${turn}: this session has ${counted(status.turns, 'turn')}.`)
  }
  if (delegation.pool?.isAtWork) {
    throw new CliError('busy', 'Subagents are still at work.', ['Wait for them, or stop them first.'])
  }
  const turns: TurnSummary[] = []
  const changes: Change[] = []
  const byCommands = new Map<string, string>()
  for (const event of standingBackwards(journalPath)) {
    if (event.kind === 'write.applied') changes.push({changeId: event.changeId, paths: pathsOf(event)})
    if (event.kind === 'subagent.changed') {
      if (event.changeId) changes.push({changeId: event.changeId, paths: event.paths})
      else for (const [path, reason] of lastingEffects(event)) byCommands.set(path, reason)
    }
    if (event.kind === 'command.finished') {
      for (const {path, status} of event.observed) byCommands.set(path, `It was ${status} by a command.`)
      const more = event.observedCount - event.observed.length
      if (more > 0) byCommands.set('.', `A command changed ${counted(more, 'more file')}.`)
    }
    if (event.kind !== 'turn.started') continue
    turns.push({turn: event.turn, prompt: event.prompt})
    if (event.turn <= turn) break
  }
  const stuck = new Map<string, string>()
  const chosen = await undoable(changes, stuck, context)
  const unrestored = new Map([...byCommands, ...stuck])
  return {
    turns: turns.reverse(),
    restored: [...new Set(chosen.flatMap(({paths}) => paths))].filter((path) => !stuck.has(path)).sort(),
    unrestored: Array.from(unrestored, ([path, reason]) => ({path, reason})),
    keptAt: lineCount(journalPath),
    changeIds: chosen.map(({changeId}) => changeId),
  }
}

/** Files go first: if a kill comes between the two, rewinding again finishes the work. */
export async function rewind(turn: number, state: SessionState, delegation: Delegation): Promise<RewindPlan> {
  const {context} = state
  const {changeIds, ...plan} = await planRewind(turn, state, delegation)
  if (changeIds.length > 0) {
    const options = {
      approval: () => ({how: 'dialog', detail: 'rewind'}) as const,
      summary: `rewind to before turn ${turn}`,
    }
    await (await context.extensions.load('patcher')).apply({kind: 'undo', changeIds}, options, context)
  }
  context.journal.append({
    kind: 'session.rewound',
    turn,
    keptAt: plan.keptAt,
    restored: plan.restored,
    unrestored: plan.unrestored,
  })
  delegation.pool?.forgetFrom(turn)
  await state.reload()
  state.broadcast.emit({type: 'rewound'})
  return plan
}

import type {SubagentStatus, TurnEnding} from '@terminal221b/contracts'
import {counted} from '@terminal221b/contracts'
import type {SubagentChanged, SubagentFinished} from '@terminal221b/contracts/events/subagent'
import {shortened} from './display.ts'

const MAX_PATHS_NAMED = 5
const GIST_LENGTH = 200

export const ENDINGS: Readonly<Record<TurnEnding, string>> = {
  done: 'finished',
  truncated: 'was cut off',
  budget: 'ran out of steps',
  interrupted: 'was stopped',
  failed: 'failed',
}

const WAITS = {paused: 'is paused', asking: 'waits for an answer', approval: 'waits for approval'} as const

export function changeLine({name, through, paths, unlisted = 0}: SubagentChanged): string {
  const more = Math.max(0, paths.length - MAX_PATHS_NAMED) + unlisted
  const named = paths.slice(0, MAX_PATHS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')
  if (paths.length === 0) return `A command of ${name} made a commit, or checked out another.`
  if (through === 'memory') return `${name} changed the note ${named}.`
  return `${through === 'command' ? `A command of ${name}` : name} changed ${named}.`
}

export const endingLine = ({name, ended, report}: SubagentFinished): string =>
  `${name} ${ENDINGS[ended]}${report ? `: ${shortened(report, GIST_LENGTH)}` : '.'}`

/** Follows a subagent's name. */
export function progressOf({state, ended = 'done', steps, doing}: SubagentStatus): string {
  if (state === 'ended') return `${ENDINGS[ended]} after ${counted(steps, 'step')}`
  return state === 'working' ? `is at step ${doing ? `${steps}: ${doing}` : steps + 1}` : WAITS[state]
}

import {CliError, hasCode} from '@terminal221b/contracts'
import {KB} from '@terminal221b/kit/text'
import {BYTES_PER_TOKEN, type Item, textOf, totalTokens} from '../sessions/conversation.ts'
import {clipped} from './clip.ts'
import type {Engine} from './engine.ts'
import {SUMMARY_PROMPT} from './prompts.ts'
import {sendWithRetries} from './requests.ts'

/** Shares of the window: when to compact, what stays whole, and what one summary request may hold. */
const FULL = 0.8
const KEPT = 0.25
const PER_REQUEST = 0.4
/** Below this no model's window is full, so its size need not be known yet. */
const ALWAYS_FITS_TOKENS = 1600
const MAX_RESULT_BYTES = 2 * KB
const MIN_REQUEST_BYTES = 2 * KB
const TURNS_KEPT_ON_REQUEST = 2

export interface Compaction {
  /** `full`: by our count. `overflow`: the provider refused the conversation. `asked`: the user wants it. */
  readonly reason: 'full' | 'overflow' | 'asked'
  readonly focus?: string
}

/** What is given only once, and so belongs in a summary. */
const NEWS = ['attachment', 'subagent', 'message']

const isBriefing = ({event}: Item): boolean =>
  event.kind === 'session.compacted' || (event.kind === 'context.added' && !NEWS.includes(event.source))

/**
 * Where the kept messages begin: at a turn if one fits, or else at a reply, so a call never loses its result. A prompt
 * that has had no answer is always kept. Undefined if that leaves nothing to summarise.
 */
function cutPoint(items: readonly Item[], keptTokens: number, isAsked: boolean): number | undefined {
  const first = items.findIndex((item) => !isBriefing(item))
  const starts = (kind: string): number[] => items.flatMap(({event}, index) => (event.kind === kind ? index : []))
  const turns = starts('turn.started')
  const replies = starts('model.replied')
  const lastTurn = turns.at(-1) ?? -1
  const steps = replies.filter((index) => index > lastTurn)
  const earliest = (cuts: number[], tokens: number): number | undefined =>
    cuts.find((index) => index > first && totalTokens(items.slice(index)) <= tokens)
  const fitting = isAsked
    ? earliest(turns.slice(-TURNS_KEPT_ON_REQUEST), keptTokens)
    : // The last step gets more room, since the model has not seen its results yet.
      (earliest(turns, keptTokens) ?? earliest(steps, keptTokens) ?? earliest(steps.slice(-1), 2 * keptTokens))
  const cut = fitting ?? (lastTurn !== -1 && steps.length === 0 ? lastTurn : items.length)
  return first !== -1 && cut > first ? cut : undefined
}

function recordOf(item: Item): string[] {
  if (isBriefing(item) && item.event.kind !== 'session.compacted') return []
  const {event} = item
  const isMaterial = event.kind === 'tool.finished' || (event.kind === 'context.added' && event.source !== 'message')
  return item.message.content.flatMap((block) => {
    if (block.type === 'reasoning') return []
    if (block.type === 'tool-call') return `Tool call: ${clipped(textOf(block), MAX_RESULT_BYTES)}`
    if (isMaterial) return `Tool result: ${JSON.stringify(clipped(textOf(block), MAX_RESULT_BYTES))}`
    if (item.event.kind === 'session.compacted') return textOf(block)
    return `${item.message.role === 'user' ? 'User' : 'Assistant'}: ${textOf(block)}`
  })
}

/** As many parts from the front as fit, and at least one. */
function leading(parts: readonly string[], maxBytes: number): string[] {
  let bytes = 0
  const end = parts.findIndex((part) => (bytes += Buffer.byteLength(part)) > maxBytes)
  return end === 0 ? [clipped(parts[0] ?? '', maxBytes)] : parts.slice(0, end === -1 ? undefined : end)
}

/** A record too long for one request is taken in pieces, each with the summary of those before it. */
async function summarise(
  items: readonly Item[],
  {focus}: Compaction,
  engine: Engine,
  signal: AbortSignal,
): Promise<string> {
  let parts = items.flatMap(recordOf)
  let maxBytes = engine.window * PER_REQUEST * BYTES_PER_TOKEN
  let summary = ''
  while (parts.length > 0) {
    const piece = leading(parts, maxBytes)
    const words = Math.round(Math.min(1500, maxBytes / 25))
    const task = `Summarise this record in at most ${words} words.${focus ? ` Above all, keep: ${focus}` : ''}`
    const earlier = summary && `<summary>\n${clipped(summary, maxBytes / 2)}\n</summary>\n\n`
    const text = `${earlier}<record>\n${piece.join('\n\n')}\n</record>\n\n${task}`
    const messages = [{role: 'user' as const, content: [{type: 'text' as const, text}]}]
    try {
      const request = {model: engine.settings.model, system: SUMMARY_PROMPT, messages, purpose: 'compaction', signal}
      summary = (await sendWithRetries(request, engine)).text.trim()
      parts = parts.slice(piece.length)
    } catch (error) {
      maxBytes = Math.min(maxBytes, Buffer.byteLength(text)) / 2
      if (hasCode(error, 'limit_exceeded') && maxBytes >= MIN_REQUEST_BYTES) continue
      throw error
    }
    if (!summary) throw new CliError('provider_error', 'The model wrote no summary, so nothing was compacted.')
  }
  return summary
}

/** Replaces the older messages with a summary. False if there are none to replace. */
export async function compact(compaction: Compaction, engine: Engine, signal: AbortSignal): Promise<boolean> {
  const {reason} = compaction
  const {items} = engine.conversation
  await engine.learnWindow(signal)
  // After an overflow the window is evidently smaller than it was thought to be.
  const keptTokens = KEPT * (reason === 'overflow' ? Math.min(engine.window, totalTokens(items)) : engine.window)
  const cut = cutPoint(items, keptTokens, reason === 'asked')
  if (cut === undefined) return false
  engine.update({activity: 'compacting'})
  const summary = await summarise(items.slice(0, cut), compaction, engine, signal)
  const counts = {replaced: cut, kept: items.length - cut}
  engine.context.journal.append({kind: 'session.compacted', summary, ...counts, automatic: reason !== 'asked'})
  // Resuming reads no further back than this.
  engine.recordSettings()
  return true
}

export const compactsItself = ({context}: Engine): boolean => context.config.agent?.autoCompact !== false

export async function compactIfFull(engine: Engine, signal: AbortSignal): Promise<void> {
  if (engine.tokens > ALWAYS_FITS_TOKENS) await engine.learnWindow(signal)
  if (compactsItself(engine) && engine.tokens > FULL * engine.window) await compact({reason: 'full'}, engine, signal)
}

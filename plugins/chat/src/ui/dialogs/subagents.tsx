import {type Entry, type Session, styled, type SubagentOrder, type SubagentStatus} from '@terminal221b/contracts'
import {progressOf} from '../../text/subagent-lines.ts'
import type {ChatActions} from '../actions.ts'
import type {Row} from '../text/rows.ts'
import {type Block, rowsOfBlock} from '../transcript/blocks.ts'
import {Hints, List, Rows, Rule} from '../views/parts.tsx'
import {clamp, type DialogMaker, nameOf} from './dialog.ts'
import {textQuestion} from './text-question.tsx'

const MAX_LISTED = 8
const MAX_WATCHED_ROWS = 30
const WATCHED_ENTRIES = 200
/** Two rules and the hints. */
const FIXED_ROWS = 3

/** What a subagent has done so far, kept up to date. */
class Watch {
  selected: string
  #entries: Entry[] = []
  #drawn: {entries: Entry[]; width: number; rows: Row[]} | undefined
  readonly #chat: ChatActions

  constructor(name: string, chat: ChatActions) {
    this.selected = name
    this.#chat = chat
  }

  select(name: string): void {
    if (name !== this.selected) {
      this.selected = name
      this.#entries = []
    }
    void this.#chat.attempt(async () => {
      const entries = await this.#chat.session.watchSubagent(name, WATCHED_ENTRIES)
      if (name === this.selected) this.#entries = entries
    })
  }

  rows({question}: SubagentStatus, width: number): Row[] {
    const entries = this.#entries
    const draw = (block: Block): Row[] => rowsOfBlock(block, {width, details: false})
    if (this.#drawn?.entries !== entries || this.#drawn.width !== width)
      this.#drawn = {entries, width, rows: entries.flatMap(draw)}
    return [
      ...this.#drawn.rows,
      ...(question ? draw({type: 'notice', level: 'warning', text: `It asks: ${question}`}) : []),
    ]
  }
}

function hintsFor({state}: SubagentStatus, isLong: boolean): (string | false)[] {
  const orders = [
    state === 'paused' ? 'p resumes' : 'p pauses',
    state === 'asking' ? 's answers' : 's steers',
    'x stops',
  ]
  return ['↑↓ move', isLong && 'PgUp earlier', ...(state === 'ended' ? [] : orders), 'Esc closes']
}

function panel(watch: Watch, chat: ChatActions): DialogMaker<'steer'> {
  const {session} = chat
  const current = (): {all: readonly SubagentStatus[]; index: number; subagent?: SubagentStatus} => {
    const all = session.status.subagents
    const index = Math.max(
      0,
      all.findIndex(({name}) => name === watch.selected),
    )
    return {all, index, subagent: all[index]}
  }
  return ({close}) => {
    let back = 0
    let page = 1
    return {
      press(stroke) {
        const key = stroke.type === 'text' ? stroke.text : nameOf(stroke)
        const {all, index, subagent} = current()
        const next = all[index + (key === 'up' ? -1 : key === 'down' ? 1 : NaN)]
        if (next) {
          watch.select(next.name)
          back = 0
        } else if (key === 'pageup' || key === 'pagedown') back += key === 'pageup' ? page : -page
        else if (key === 'ctrl+g') close()
        if (!subagent || subagent.ended) return
        const order = (kind: 'pause' | 'resume' | 'stop'): void => direct(subagent.name, {kind}, chat)
        if (key === 'p') order(subagent.state === 'paused' ? 'resume' : 'pause')
        else if (key === 'x') order('stop')
        else if (key === 's') close('steer')
      },
      view({columns: width, rows}) {
        const {all, index, subagent} = current()
        if (!subagent) return undefined
        const listed = clamp(Math.floor((rows - FIXED_ROWS) / 3), 1, Math.min(MAX_LISTED, all.length))
        page = clamp(rows - FIXED_ROWS - listed, 1, MAX_WATCHED_ROWS)
        const watched = watch.rows(subagent, width)
        back = clamp(back, 0, Math.max(0, watched.length - page))
        const items = all.map((each) => ({label: each.name, detail: progressOf(each)}))
        const facts = [subagent.model, subagent.worktree && 'in a worktree', back > 0 && 'more below']
        return (
          <>
            <Rule
              title={styled('bold', all.length > listed ? `Subagents (${index + 1} of ${all.length})` : 'Subagents')}
              tone="cyan"
            />
            <List items={items} selected={index} height={listed} />
            <Rule title={[subagent.name, styled('dim', ['', ...facts.filter(Boolean)].join(' · '))]} />
            <Rows rows={watched.slice(0, watched.length - back).slice(-page)} />
            <Hints hints={hintsFor(subagent, watched.length > page)} />
          </>
        )
      },
    }
  }
}

function direct(name: string, order: SubagentOrder, chat: ChatActions): void {
  void chat.attempt(() => chat.session.directSubagent(name, order))
}

function nothingToApprove(session: Session): Promise<void> {
  return new Promise((resolve) => {
    if (!session.status.approval) return resolve()
    const unsubscribe = session.subscribe(() => {
      if (session.status.approval) return
      unsubscribe()
      resolve()
    })
  })
}

/** The panel steps aside for a question that needs approval, and comes back once that is answered. */
export async function manageSubagents(chat: ChatActions): Promise<void> {
  const {session, display} = chat
  const {subagents} = session.status
  const first =
    subagents.find(({state}) => state === 'asking') ?? subagents.find(({ended}) => !ended) ?? subagents.at(-1)
  if (!first) return chat.say(styled('dim', 'No subagents yet. /orchestrator has the agent split its task among some.'))
  const watch = new Watch(first.name, chat)
  for (;;) {
    await nothingToApprove(session)
    const aside = new AbortController()
    const unsubscribe = session.subscribe((event) => {
      if (event.type === 'status' && event.status.approval) aside.abort()
      if (event.type === 'subagent' && event.name === watch.selected) watch.select(event.name)
    })
    watch.select(watch.selected)
    const wish = await display.ask(panel(watch, chat), aside.signal).finally(unsubscribe)
    if (!wish && !aside.signal.aborted) return
    const text = wish && (await display.ask(textQuestion(`Tell ${watch.selected}`)))
    if (text?.trim()) direct(watch.selected, {kind: 'steer', text}, chat)
  }
}

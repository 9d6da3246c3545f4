import type {Choice} from '@terminal221b/contracts'
import type {ChatActions} from './actions.ts'
import {picker} from './dialogs/picker.tsx'
import type {Block} from './transcript/blocks.ts'

const MAX_MATCHES = 200
const LEAD = 20

type Found = {readonly prompt: string} | {readonly item: number; readonly words: string; readonly isDetail: boolean}

/** What is searched, and whether it shows only with the details. */
function textsOf(block: Block): {text: string; isDetail: boolean}[] {
  if (block.type === 'shown' || block.type === 'notice') return []
  if (block.type !== 'tool') return [{text: block.text, isDetail: block.type === 'reasoning'}]
  return [
    {text: block.label, isDetail: false},
    {text: `${block.diff ?? ''}\n${block.output}`, isDetail: true},
  ]
}

/** The part of a line around a match. */
function excerpt(text: string, at: number): string {
  const start = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1
  const from = at - start > 2 * LEAD ? at - LEAD : start
  return (from > start ? '…' : '') + (text.slice(from, from + 300).split('\n')[0] ?? '').trim()
}

/** An earlier prompt goes into the composer. A place in the conversation is scrolled to. */
export async function search(chat: ChatActions): Promise<void> {
  const {display, history, composer} = chat
  const loaded = chat.attempt(() => chat.loadEarlier())
  const matches = (typed: string): Choice<Found>[] => {
    const words = typed.toLowerCase()
    const found: Choice<Found>[] = history.prompts
      .filter((prompt) => prompt.toLowerCase().includes(words))
      .map((prompt) => ({value: {prompt}, label: prompt, detail: 'use again'}))
    const {items} = display.transcript
    for (let item = items.length - 1; words && item >= 0 && found.length < MAX_MATCHES; item--) {
      const block = items[item]?.block
      for (const {text, isDetail} of block ? textsOf(block) : []) {
        const at = text.toLowerCase().indexOf(words)
        if (at >= 0) found.push({value: {item, words, isDetail}, label: excerpt(text, at), detail: 'go there'})
      }
    }
    return found
  }

  const chosen = await display.ask(picker('Search your prompts and this conversation', matches, loaded))
  if (!chosen) return
  if ('prompt' in chosen) return composer.set(chosen.prompt)
  display.isPaging = display.layout === 'scrollback'
  display.details ||= chosen.isDetail
  // The pager finds the row in the layout that it last drew.
  display.draw()
  display.pager.reveal(chosen.item, chosen.words)
}

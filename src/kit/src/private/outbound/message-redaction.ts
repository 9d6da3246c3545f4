import type {Redaction} from '@terminal221b/contracts'
import type {Block, Message} from '@terminal221b/contracts/records/message'
import type {Redactor} from './redactor.ts'

export const PROMPT = '(prompt)'
const TOOL = '(tool)'

type Clean = (text: string, source: string) => string

/** A copy of JSON data with every string in it changed. */
export function mapStrings<Data>(data: Data, change: (text: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) => (typeof value === 'string' ? change(value) : value))
}

function cleanBlock(block: Block, clean: Clean): Block {
  switch (block.type) {
    case 'text':
      return {...block, text: clean(block.text, PROMPT)}
    case 'file':
      return {...block, path: clean(block.path, PROMPT), text: block.text && clean(block.text, block.path)}
    case 'tool-result':
      return {...block, text: clean(block.text, TOOL)}
    case 'tool-call': {
      const {name, input, brokenInput} = block
      return {...block, ...mapStrings({name, input, brokenInput}, (text) => clean(text, TOOL))}
    }
    case 'reasoning':
      // It only ever goes back, sealed, to the model that wrote it.
      return block
  }
}

/**
 * Two passes, so that a secret recognised in the last block is held back in the first one too. `selected` holds the
 * files whose text has had the first, with what it found.
 */
export function redactMessages(
  originals: readonly Message[],
  redactor: Redactor,
  selected: WeakMap<Block, Redaction[]>,
): {messages: Map<Message, Message>; redactions: Redaction[]} {
  const found: Redaction[][] = []
  const pass =
    (method: 'redact' | 'redactRemembered'): Clean =>
    (text, source) => {
      const redacted = redactor[method](text, source)
      found.push(redacted.redactions)
      // Providers refuse half of a surrogate pair.
      return redacted.text.replace(/\p{Surrogate}/gu, '\uFFFD')
    }
  const detect = (block: Block): Block => {
    const known = selected.get(block)
    if (!known || block.type !== 'file') return cleanBlock(block, pass('redact'))
    found.push(known)
    return {...block, path: pass('redact')(block.path, PROMPT)}
  }
  const detected = originals.map((message) => [message, message.content.map(detect)] as const)
  const finished = detected.map(
    ([message, content]) =>
      [message, {...message, content: content.map((block) => cleanBlock(block, pass('redactRemembered')))}] as const,
  )
  return {messages: new Map(finished), redactions: found.flat()}
}

import {relative} from 'node:path'
import {fileURLToPath} from 'node:url'
import type {ContentBlock} from '@agentclientprotocol/sdk'
import {CliError} from '@terminal221b/contracts'
import {formatBytes, MB} from '@terminal221b/kit/text'

const MAX_PROMPT_BYTES = MB

/** A file becomes an attachment, so that we read it ourselves, under the rules for what a model may see. */
function mention(uri: string, cwd: string): string {
  if (!uri.startsWith('file:///')) return ` ${uri} `
  const {hash} = new URL(uri)
  return ` @"${relative(cwd, fileURLToPath(uri)) || '.'}"${hash && ` (${hash.slice(1)})`} `
}

function textOf(block: ContentBlock, cwd: string): string {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return mention(block.uri, cwd)
  if (block.type === 'resource') return mention(block.resource.uri, cwd)
  throw new CliError('invalid_input', `A prompt can hold text and files, and this one holds ${block.type} content.`)
}

export function promptText(blocks: readonly ContentBlock[], cwd: string): string {
  const parts = blocks.map((block, index) => {
    const followsText = block.type === 'text' && blocks[index - 1]?.type === 'text'
    return (followsText ? '\n\n' : '') + textOf(block, cwd)
  })
  const prompt = parts.join('').trim()
  if (Buffer.byteLength(prompt) <= MAX_PROMPT_BYTES) return prompt
  throw new CliError('limit_exceeded', `The prompt is longer than the limit of ${formatBytes(MAX_PROMPT_BYTES)}.`)
}

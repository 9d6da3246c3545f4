import {CliError, counted, type ErrorCode, messageOf} from '@terminal221b/contracts'
import {decodeText} from '../text/decode.ts'
import {MB} from '../text/sizes.ts'
import {readInputFile} from './input-file.ts'

export const MAX_JSON_BYTES = 64 * MB
const MAX_DEPTH = 64
/** Real files of the largest size hold fewer. One of nothing but `{}` would take 2 GB to parse. */
const MAX_CONTAINERS = 3_000_000

/** Checked before parsing, since building such a tree only to refuse it costs time and memory. */
function excessOf(text: string): string | undefined {
  let depth = 0
  let containers = 0
  let inString = false
  for (let index = 0; index < text.length; index++) {
    const character = text[index]
    if (character === '"') inString = !inString
    else if (inString) index += character === '\\' ? 1 : 0
    else if (character === ']' || character === '}') depth--
    else if (character === '[' || character === '{') {
      if (++depth > MAX_DEPTH) return `is nested deeper than the limit of ${MAX_DEPTH} levels`
      if (++containers > MAX_CONTAINERS)
        return `holds more than the limit of ${counted(MAX_CONTAINERS, 'object')} and arrays`
    }
  }
  return undefined
}

/** V8 gives an offset or quotes the text, which may hold a secret. People need a line and a column. */
function syntaxProblem(error: unknown, text: string): string {
  const message = messageOf(error)
  const [, problem, position] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? []
  if (!problem) return message.replace(/, (\.\.\.)?".*/s, '')
  const before = text.slice(0, Number(position)).split('\n')
  return `${problem} at line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}`
}

export function parseJson(bytes: Uint8Array, name: string, code: ErrorCode = 'invalid_input'): unknown {
  const text = decodeText(bytes)
  const excess = excessOf(text)
  if (excess) throw new CliError('limit_exceeded', `${name} ${excess}.`)
  try {
    return JSON.parse(text)
  } catch (error) {
    if (text.trim() === '') throw new CliError(code, `${name} is empty.`, ['Check the command that was to write it.'])
    if (text.slice(0, 2).includes('\0')) {
      throw new CliError(code, `${name} is binary, or UTF-16 without a byte-order mark.`, ['Save it as UTF-8.'])
    }
    throw new CliError(code, `${name} is not valid JSON: ${syntaxProblem(error, text)}.`, [
      'JSON takes double quotes, and no comments or trailing commas.',
    ])
  }
}

export function readJsonFile(path: string, code?: ErrorCode): unknown {
  return parseJson(readInputFile(path, MAX_JSON_BYTES), path, code)
}

/** The layout of every JSON file that we write. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`
}

/** A copy of JSON data with every string value in it changed. */
export function mapStrings<Data>(data: Data, change: (text: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) => (typeof value === 'string' ? change(value) : value))
}

/** Like `mapStrings`, for data whose keys are not ours either. */
export function mapKeysAndStrings<Data>(data: Data, change: (text: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) => {
    if (typeof value === 'string') return change(value)
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [change(key), field]))
  })
}

import {isCliError} from '@terminal221b/contracts'
import {parseJson} from '@terminal221b/kit/json'
import {MB} from '@terminal221b/kit/text'

export const MAX_CONFIG_BYTES = 2 * MB
/** `DIGEST.json` and `ID/json` in Docker's older layout, and `blobs/sha256/DIGEST` in OCI's. */
const CONFIG_NAME = /(?:^|[/:])[\da-f]{64}(?:[./]json)?$/
/** How the classic builder records an instruction that ran nothing. */
const NO_OPERATION = /^\/bin\/sh -c #\(nop\) {1,2}/

export interface ConfigPart {
  readonly name: string
  /** The kind of file that its text is like. */
  readonly readAs: string
  readonly text: string
}

type Fields = Record<string, unknown>

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null

/** Takes the field out, so that what is left can be scanned without repeating it. */
function take(fields: unknown, name: string): string[] {
  const strings = isFields(fields) ? [fields[name]].flat() : []
  if (!isFields(fields) || !strings.every((each) => typeof each === 'string')) return []
  fields[name] = undefined
  return strings
}

export function mayBeImageConfig(name: string, head: Uint8Array): boolean {
  return head[0] === '{'.charCodeAt(0) && CONFIG_NAME.test(name)
}

/** An image's config as the lines that its author wrote. In JSON they are one line, with `"` and `&` escaped. */
export function imageConfigParts(bytes: Uint8Array): ConfigPart[] | undefined {
  let image: unknown
  try {
    image = parseJson(bytes, 'The config')
  } catch (error) {
    if (isCliError(error)) return undefined
    throw error
  }
  if (!isFields(image) || !(image.rootfs ?? image.container_config)) return undefined
  const configs = [image.config, image.container_config]
  const variables = new Set(configs.flatMap((config) => take(config, 'Env')))
  const steps = [image.history].flat().flatMap((step) => take(step, 'created_by'))
  const commands = configs.map((config) => [...take(config, 'Entrypoint'), ...take(config, 'Cmd')].join(' '))
  const linesOf = (lines: Iterable<string>): string =>
    Array.from(lines, (line) => `${line.replace(NO_OPERATION, '')}\n`).join('')
  return [
    {name: 'Env', readAs: '.env', text: linesOf(variables)},
    {name: 'history', readAs: 'Dockerfile', text: linesOf(steps)},
    {name: 'Cmd', readAs: 'command.sh', text: linesOf(new Set(commands))},
    {name: 'config', readAs: 'config.json', text: JSON.stringify(image, undefined, 1)},
  ]
}

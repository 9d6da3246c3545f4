// A Secret's values, whatever they are called.
import {type Detection, type Detector, matchAt, type DetectOptions} from '../rule.ts'
import {credential, evidenceInSecret, isDetection} from './credential.ts'
import {type Member, membersAround, membersFrom} from './enclosing-object.ts'
import {KUBERNETES_SECRET} from './rules.ts'
import {quotedAt} from './value-syntax.ts'
import {type Line, YamlLines} from './yaml-lines.ts'

const YAML_KEY = /data:(?: {0,8}(?:#.{0,200})?\r?\n| \{(?=[\w.-]{1,253}: ))/iy
const OBJECT_KEY = /data\\?"? {0,20}[:=] ?\{/iy
const TERRAFORM_SECRET = /(?<=resource "kubernetes_secret(?:_v1)?" (?:(?!\n\})[^]){1,800})/y
const ENTRY = /^["']?([\w.-]{1,253})["']?[:=][ \t]*/
const FLOW_ENTRY = /(?<=[{,] ?)([\w.-]{1,253}): ["']?([^\s,"'}]{1,2000})/g
const BASE64 = /^(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/
/** An address or a document, in which other rules find what is secret. */
const COMPOUND = /^\w[\w+:]*:\/\/|\n|^\{\s*"|^-----|^[a-z\d-]+(?:\.[a-z\d-]+){2,}(?::\d+)?$/
const SECRET_KIND = /kind[\\"]{0,2}: ?[\\"']{0,2}Secret\b/
const LOOK_BEHIND = 8000
/** `kubectl` sorts the keys, so the kind may follow a certificate or two. */
const LOOK_AHEAD = 24_000
const SHORTEST_BINARY_KEY = 16

function judge(text: string, entry: Member, isEncoded: boolean, options: DetectOptions): Detection | undefined {
  const evidence = evidenceInSecret(entry.name, options)
  if (!evidence) return undefined
  const position = {rule: KUBERNETES_SECRET, evidence}
  const encoded = entry.text.replace(/\s+/g, '')
  // People also forget to encode a value.
  if (!isEncoded || !BASE64.test(encoded))
    return COMPOUND.test(entry.text) ? undefined : credential(text, entry, position, options)

  const whole = {rule: KUBERNETES_SECRET, start: entry.start, end: entry.start + entry.text.length}
  const decoded = Buffer.from(encoded, 'base64').toString('latin1').trimEnd()
  if (/[^\t\n\r -~]/.test(decoded))
    return decoded.length >= SHORTEST_BINARY_KEY && new Set(decoded).size > 8
      ? whole
      : credential(text, entry, position, options)
  if (COMPOUND.test(decoded)) return options.forRedaction ? whole : undefined
  const found = credential(`"${decoded}"`, {text: decoded, start: 1}, position, options)
  return found && {...whole, doubtful: found.doubtful}
}

/** Spares most mappings the closer look. */
function isNearSecret(text: string, at: number): boolean {
  return SECRET_KIND.test(text.slice(Math.max(0, at - LOOK_BEHIND), at + LOOK_AHEAD))
}

/** The `kind` among the keys of the same mapping. */
function kindBeside(lines: YamlLines): string | undefined {
  const {own} = lines
  for (const step of [-1, 1] as const) {
    if (step === -1 && own.opensItem) continue
    for (const {text, column, opensItem} of lines.walk(step)) {
      // A diff's sign moves a key one column, and has none at the start of a hunk.
      if (text.startsWith('--') || text.startsWith('diff ') || (column < own.column && !text.startsWith('{{'))) break
      if (column > own.column) continue
      if (text === own.text || (opensItem && step === 1)) break
      if (text.startsWith('kind:')) return /\w+/.exec(text.slice('kind:'.length))?.[0]
      if (opensItem) break
    }
  }
  return undefined
}

function scalarOf(text: string, line: Line, block: readonly Line[]): Member | undefined {
  const [lead, name = ''] = ENTRY.exec(line.text) ?? []
  if (!lead) return undefined
  const start = line.start + lead.length
  const rest = line.text.slice(lead.length)
  const first = block[0]
  const last = block.at(-1)
  if (/^(?:[|>][+-]?)?$/.test(rest))
    return first && last && {name, start: first.start, text: text.slice(first.start, last.start + last.text.length)}
  return {name, ...(quotedAt(text, start) ?? {start, text: rest.replace(/[ \t]+#.*/, '')})}
}

function entriesUnder(text: string, lines: YamlLines): Member[] {
  const {own} = lines
  const entries: Array<[Line, Line[]]> = []
  for (const line of lines.walk(1)) {
    if (line.text.startsWith('{{')) continue
    if (line.column <= own.column) break
    const previous = entries.at(-1)
    if (previous && line.column > previous[0].column) previous[1].push(line)
    else entries.push([line, []])
  }
  const inFlow = Array.from(own.text.matchAll(FLOW_ENTRY), ({0: whole, 1: name = '', 2: value = '', index}) => ({
    name,
    text: value,
    start: own.start + index + whole.length - value.length,
  }))
  return [...inFlow, ...entries.flatMap(([line, block]) => scalarOf(text, line, block) ?? [])]
}

function inYaml(text: string, at: number, isEncoded: boolean, options: DetectOptions): Detection[] {
  const lines = (options.forRedaction || isNearSecret(text, at)) && YamlLines.around(text, at)
  if (!lines) return []
  const kind = kindBeside(lines)
  // A diff's hunk or grep's context may leave the kind out.
  const mayBeSecret = kind === undefined && options.forRedaction
  if (kind !== 'Secret' && !mayBeSecret) return []
  return entriesUnder(text, lines)
    .filter((entry) => !mayBeSecret || !isEncoded || (BASE64.test(entry.text) && /^[ -~]+\n?$/.test(atob(entry.text))))
    .map((entry) => judge(text, entry, isEncoded, options))
    .filter(isDetection)
}

function inObject(text: string, at: number, isEncoded: boolean, options: DetectOptions): Detection[] {
  const key = matchAt(OBJECT_KEY, text, at)?.[0]
  if (!key) return []
  const isTerraform = key.includes('=')
  const isSecret = isTerraform
    ? matchAt(TERRAFORM_SECRET, text, at)
    : isNearSecret(text, at) &&
      membersAround(text, at).some((member) => member.name === 'kind' && member.text === 'Secret')
  if (!isSecret) return []
  return membersFrom(text, at + key.length)
    .map((member) => judge(text, member, isEncoded && !isTerraform, options))
    .filter(isDetection)
}

export const kubernetesSecret: Detector = {
  keywords: [
    'data:\n',
    'data:\r',
    'data: {',
    'data: #',
    'data: \n',
    'data: \r',
    'data":{',
    'data": {',
    'data\\":{',
    'data = {',
  ],
  detect(text, at, options) {
    const isEncoded = text[at] === 'd'
    const start = isEncoded ? at : at - 'string'.length
    if (isEncoded ? /\w/.test(text[at - 1] ?? '') : !text.startsWith('stringData', start)) return undefined
    if (matchAt(YAML_KEY, text, at)) return inYaml(text, start, isEncoded, options)
    return text[at + 'data'.length] === ':' ? undefined : inObject(text, at, isEncoded, options)
  },
}

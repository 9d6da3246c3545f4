import {kindOfName, wordsOf} from './secret-name.ts'

/** Where a vendor's name stands in a text. */
export interface Mention {
  readonly start: number
  readonly end: number
  /** It names the credential itself, as `sonar.login` does. */
  readonly isLabel: boolean
}

type Evidence = 'strong' | 'weak' | undefined

interface Name {
  readonly text: string
  readonly start: number
  readonly end: number
}

const LONGEST_NAMING = 120
/** What languages and formats put between a name and its value. */
const SYNTAX = /^(?:values?|default|params|string|str|static|byte|type|sensitive|true|or|is|[bfru])$/i
const AFTER_LABEL = /^\W{0,40}(?:(?:\d{1,2}|value|default|params|[Ss]tring|str)\W{1,40}){0,2}$/
/** `Authorization: Bearer`, and the user name that goes with a key in Basic authentication. */
const SCHEME = /(?:(?:bearer|bot|ssws|oauth) |(?:-u|--user) ["']?[\w$@.{}-]{0,60}:|["']api["'], ?["'])$/i
/** A name of only these words belongs to no other vendor. */
const COMMON_WORD =
  /^(?:x|my|set|with|api|app|application|auth|oauth2?|authorization|access|account|admin|bot|client|consumer|license|private|server|signing|key|token|secret|password|(?:api|app|auth|access|client|secret)(?:key|token|secret))$/
/** From the vendor's name to a quoted argument: `Vendor::Client.new(id, "`, or `require('vendor')("`. */
const CONSTRUCTOR =
  /^(?:["']\))?(?:[._:\\]{0,2}(?:ai|api|app|auth|builder|client|configure|create|credentials|init|initialize|new|oauth|rest|sdk|server|service|setup|v\d)){0,4}\((?:[^()]{0,160},)?\s{0,40}["'`]$/i
const SECTION = /^\s*(?:\[|[\w"'.-]{1,60} ?(?::|[:=]? ?\{)\s*$)/

function nameBefore(text: string, at: number): Name | undefined {
  const from = Math.max(0, at - LONGEST_NAMING)
  const names = [...text.slice(from, at).matchAll(/(?<!\\)[A-Za-z_][\w.-]*/g)]
  const last = names.findLast(([name]) => !SYNTAX.test(name))
  if (!last) return undefined
  const start = from + last.index
  const end = start + last[0].length
  // After a variable, a comma begins the next argument. After a quoted name, it begins the value.
  return /^[^"'`]*[,;]/.test(text.slice(end, at)) ? undefined : {text: last[0], start, end}
}

function indentOf(line: string): number {
  return line.search(/\S|$/)
}

/** Whether the lines up to `at` are still about the vendor: no blank line, outer level or next section comes first. */
function inSameBlock(text: string, mention: Mention, at: number): boolean {
  const before = text.slice(Math.max(0, mention.start - LONGEST_NAMING), mention.start)
  const indent = indentOf(before.slice(before.lastIndexOf('\n') + 1))
  const [, ...lines] = text.slice(mention.end, at).split('\n')
  return lines.every((line) => /\S/.test(line) && indentOf(line) >= indent + (SECTION.test(line) ? 1 : 0))
}

function ofOwnName(name: Name, mention: Mention): Evidence {
  if (kindOfName(wordsOf(name.text))) return 'strong'
  const rest = name.text.slice(mention.end - name.start)
  if (/^[_.-]?api$/i.test(rest)) return 'strong'
  // A table of digests may have a row for the vendor too.
  return rest === '' && name.start === mention.start ? 'weak' : undefined
}

function ofCommonName(name: Name): Evidence {
  const words = wordsOf(name.text.slice(name.text.lastIndexOf('.') + 1))
  if (!words.every((word) => COMMON_WORD.test(word))) return undefined
  const kind = kindOfName(words)
  return kind && (kind === 'key' ? 'weak' : 'strong')
}

/** How clearly the text gives the value at `at` as a credential of the vendor that it mentions. */
export function evidenceFor(text: string, mention: Mention, at: number, noun = ''): Evidence {
  if (at >= mention.end) {
    const between = text.slice(mention.end, at)
    // A client takes its ID first, and then the secret.
    if (CONSTRUCTOR.test(between) && (noun === '' || between.includes(',') === (noun === 'secret'))) return 'strong'
    if (mention.isLabel && AFTER_LABEL.test(between)) return 'strong'
  }
  const name = nameBefore(text, at)
  const hasNoun = name?.text.toLowerCase().includes(noun)
  if (name && name.start < mention.end && mention.start < name.end)
    return hasNoun ? ofOwnName(name, mention) : undefined
  if (!inSameBlock(text, mention, at)) return undefined
  if (noun !== 'secret' && SCHEME.test(text.slice(Math.max(0, at - LONGEST_NAMING), at))) return 'strong'
  return name && hasNoun ? ofCommonName(name) : undefined
}

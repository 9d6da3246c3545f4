// The words of a command, as a shell line, an array of strings or a YAML list has them.
import {matchAt} from '../rule.ts'
import {bareWordAt, LINE_PREFIX, NEXT_LINE, quotedAt, sticky, type Value, wordAt} from './value-syntax.ts'

const MOST_WORDS = 48
/** A shell, PowerShell and cmd each have their own mark for a line that goes on. YAML folds lines without one. */
const SHELL_GAP = sticky(
  String.raw`(?:[ \t]{0,80}(?:\\{1,2}|\x60|\^)(?:\r?\n|\\n)(?:${LINE_PREFIX}(?=[ \t]))?[ \t]{0,80}){1,4}|${NEXT_LINE}(?<=[ \t])(?=--?[a-z])|[ \t]{1,80}`,
)
const COMMAND_END = /(?:\|\|?|&&?|#)(?:[\0- ]|$)/y
/** What may stand before the quote in one word, as in `-p'…'`, `--from-literal=name="…"` and `user:'…'`. */
const BEFORE_QUOTE = /(?:-[A-Za-z]|["'][\w.@$-]{1,80}["']:|[\w./=:@$%-]{1,80}[=:%,])(?=\\?["'])/y
/** The second alternative is the step from `command` to `args`. */
const ARRAY_GAP = sticky(
  String.raw`(?:[ \t]{0,8},|\],?(?:${NEXT_LINE}| )?"?args"?: ?|\)(?:${NEXT_LINE})?\.args?\(&?)(?: ?\[)?(?:${NEXT_LINE}|[ \t]{0,8})`,
)
const EXPRESSION = /[\w$.]{1,60}(?:\([^()\n]{0,80}\)|\[[^[\]\n]{0,80}\])?(?=,)/y
const LIST_GAP = sticky(String.raw`["']?(?:${NEXT_LINE}args:)?${NEXT_LINE}- {1,4}(?![ -] )`)
const OPENS_SUBSHELL = /(?<=\$\([\w./-]{0,40})/y

/** A word in parts: `-p'…'` is `-p`, and then what is quoted. */
export interface Word extends Value {
  readonly lead: string
}

function shellWords(text: string, from: number, to: number): Word[] {
  const words: Word[] = []
  const inSubshell = matchAt(OPENS_SUBSHELL, text, from)
  for (let at = from, gap; at < to && words.length < MOST_WORDS && (gap = matchAt(SHELL_GAP, text, at));) {
    at += gap[0].length
    if (matchAt(COMMAND_END, text, at)) break
    const lead = matchAt(BEFORE_QUOTE, text, at)?.[0] ?? ''
    const quoted = quotedAt(text, at + lead.length)
    const bare = quoted ? undefined : bareWordAt(text, at)
    if (quoted) words.push({lead, text: quoted.text, start: quoted.start})
    else if (!bare) break
    else if (inSubshell && bare.text.endsWith(')')) return [...words, {...bare, lead: '', text: bare.text.slice(0, -1)}]
    else words.push({...bare, lead: ''})
    at = quoted?.after ?? at + (bare?.text.length ?? 0)
  }
  return words
}

function arrayWords(text: string, from: number, to: number): Word[] {
  const words: Word[] = []
  for (let at = from, gap; at < to && words.length < MOST_WORDS && (gap = matchAt(ARRAY_GAP, text, at));) {
    at += gap[0].length
    const quoted = quotedAt(text, text[at] === 'f' ? at + 1 : at)
    const expression = quoted ? '' : matchAt(EXPRESSION, text, at)?.[0]
    if (expression === undefined) break
    // A variable keeps its place among the words, and has no text.
    words.push({lead: '', text: quoted?.text ?? '', start: quoted?.start ?? at})
    at = quoted?.after ?? at + expression.length
  }
  return words
}

function listWords(text: string, from: number, to: number): Word[] {
  const words: Word[] = []
  for (let at = from, gap; at < to && words.length < MOST_WORDS && (gap = matchAt(LIST_GAP, text, at));) {
    const word = wordAt(text, at + gap[0].length)
    if (!word) break
    words.push({...word, lead: ''})
    at = word.start + word.text.length
  }
  return words
}

/** The arguments of the program whose name ends at `at`, as far as they begin before `to`. */
export function wordsAfter(text: string, at: number, to: number): Word[] {
  if (matchAt(LIST_GAP, text, at)) return listWords(text, at, to)
  if (text[at] !== '"' && text[at] !== "'") return shellWords(text, at, to)
  // A program's path may be quoted on a shell line too.
  return text[at + 1] === ' ' ? shellWords(text, at + 1, to) : arrayWords(text, at + 1, to)
}

// A fix that moved only a piece of a secret would leave the rest in the code, and say that all was well.
import {looksRandom} from '@terminal221b/kit/secrets'
import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline} from '../fixer.ts'
import type {SourceFile} from '../source-file.ts'
import {expressionOf, isLiteral, type Placed} from './literals.ts'

const SUM = /^(?:binary_(?:expression|operator)|concatenated_string|parenthesized_expression)$/
const LIST = /^(?:array|list|tuple)$/
/** What fills in a template: Python's `%` and `format`, and Java's `formatted`. */
const FORMATTED = /^\s*(?:%|\.format(?:ted)?\()/
const FIELD = /%[-\d.(]*[a-z]|\{\w*\}/
const MAX_REACH = 200

const isPiece = (text: string): boolean =>
  /^[^\s&?/:;]\S{3,}$/.test(text) && (looksRandom(text) || (/\d/.test(text) && /^[\w!@#$%^*+=-]+$/.test(text)))

function literalsIn(node: Syntax): Syntax[] {
  return isLiteral(node) ? [node] : SUM.test(node.kind) || LIST.test(node.kind) ? node.children.flatMap(literalsIn) : []
}

/** The sum that a string is a part of, or the list that is joined with nothing between its items. */
function wholeOf(start: Syntax, file: SourceFile): Syntax {
  let whole = start
  for (let parent; (parent = file.parentOf(whole)); whole = parent) {
    const around =
      file.text.slice(Math.max(0, parent.start - 8), parent.start) + file.text.slice(parent.end, parent.end + 9)
    const isJoined = LIST.test(parent.kind) && /(["'])\1\.join\(|\.join\((["'])\2/.test(around)
    const isSum = SUM.test(parent.kind) && (!parent.kind.startsWith('binary') || parent.tokens[0] === '+')
    if (!isSum && !isJoined) break
  }
  return whole
}

/** What the next statement appends to the variable that the string is assigned to. */
function appended(whole: Syntax, {text}: SourceFile): string | undefined {
  const name = /([\w.$]+)\s*:?=\s*$/.exec(text.slice(Math.max(0, whole.start - MAX_REACH), whole.start))?.[1]
  const [, target, piece] =
    /^[;\s]*([\w.$]+) ?\+= ?["'`]([^"'`]*)/.exec(text.slice(whole.end, whole.end + MAX_REACH)) ?? []
  return target === name ? piece : undefined
}

export function requireAllPieces(placed: Placed): void {
  const {file, span, first, last, value} = placed
  const head = expressionOf(placed)
  const tail = expressionOf({...placed, first: last})
  const after = file.text.slice(tail.end, tail.end + 16)
  if (FIELD.test(value) && FORMATTED.test(after))
    decline('The string is a template, and a look-up would lose its fields.')
  if (head !== tail && /^\s*[.[]/.test(after) && /^binary_/.test(file.nodeAt(span).kind))
    decline('Only the last piece of the secret has a method called on it, which the fix cannot keep.')

  const whole = wholeOf(head, file)
  const others = literalsIn(whole)
    .filter(
      ({start, end}) =>
        (end <= span.start && span.start === first.content.start) ||
        (start >= span.end && span.end === last.content.end),
    )
    .map(({text}) => text.replace(/^\w{0,2}["'`]+|["'`]+$/g, ''))
  if ([...others, appended(whole, file) ?? ''].some(isPiece))
    decline('Another string here may hold more of the secret, which the fix would leave behind.')
}

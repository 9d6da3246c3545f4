import {matchAt} from '../rule.ts'
import {quotedAt, type Value} from './value-syntax.ts'

export interface Member extends Value {
  readonly name: string
}

/** Room for an RSA key of 8,192 bits. */
const REACH = 7000
const TOKEN = /[{}]|(?<![\w.-])([\w.-]{1,120})(?:\\?["'])? {0,40}(?:=>|[:=]) {0,8}(?=\\?["'])/g
const LONG_STRING = /(\\?["'])([\w+/=-]{1024,6000})\1/y

/** Just after the brace that opens the object around `at`, or as far back as is looked. */
function startOfObject(text: string, at: number): number {
  const limit = Math.max(0, at - REACH)
  const before = text.slice(limit, at)
  let opening = before.lastIndexOf('{')
  // Each closing brace on the way back belongs to an object that is nested in this one.
  for (let closing = before.lastIndexOf('}'); opening >= 0 && closing > opening;) {
    opening = opening > 0 ? before.lastIndexOf('{', opening - 1) : -1
    closing = before.lastIndexOf('}', closing - 1)
  }
  return limit + opening + 1
}

function stringAt(text: string, at: number): Value | undefined {
  const [, quote = '', long] = matchAt(LONG_STRING, text, at) ?? []
  return long ? {text: long, start: at + quote.length} : quotedAt(text, at)
}

/** The members that are strings, from `from` to the end of their object, in JSON or a language that is like it. */
export function membersFrom(text: string, from: number): Member[] {
  const members: Member[] = []
  const limit = Math.min(text.length, from + 2 * REACH)
  const part = text.slice(from, limit)
  TOKEN.lastIndex = 0
  for (let depth = 0, token; depth >= 0 && (token = TOKEN.exec(part));) {
    const [lead, name] = token
    if (name === undefined) depth += lead === '{' ? 1 : -1
    else {
      const value = stringAt(text, from + TOKEN.lastIndex)
      if (value && depth === 0) members.push({name, text: value.text, start: value.start})
      if (value) TOKEN.lastIndex = value.start + value.text.length - from
    }
  }
  return members
}

export function membersAround(text: string, at: number): Member[] {
  return membersFrom(text, startOfObject(text, at))
}

import type {Syntax} from '../../flow/parse/syntax.ts'
import {argumentAfter, callOf} from '../calls.ts'
import type {FixRequest} from '../fixer.ts'
import {entryOf} from '../origins/sink.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'
import {type Change, declineToHide, flagOf, isForScripts, turnedOn} from './flags.ts'

const nameIn = (fields: Syntax | undefined): Syntax | undefined => entryOf(fields, /^Name$/)?.children[1]?.children[0]

/** Adds fields, lined up as gofmt would have them. */
function adding(file: SourceFile, fields: Syntax, last: Syntax, keys: readonly string[]): Edit[] {
  if (!fields.text.includes('\n') || file.lineStart(last.end) === file.lineStart(fields.end))
    return [argumentAfter(file, last, keys.map((key) => `${key}: true`).join(', '))]
  const entries = fields.children.map(({children: [key = fields, value = fields]}) => ({key, value}))
  // Comments, blank lines and values of several lines have rules of their own, which a group apart steers clear of.
  const isOneGroup = fields.text.split('\n').length === entries.length + 2 && !/,[ \t]*\/\//.test(fields.text)
  const aligned = isOneGroup ? entries : []
  const width = Math.max(...[...keys, ...aligned.map(({key}) => key.text)].map(({length}) => length))
  const gap = (key: string): string => ':'.padEnd(width - key.length + 2)
  const lines = file.laidOut(keys.map((key) => `${key}${gap(key)}true,`).join('\n'), file.indentAt(last.start))
  return [
    ...aligned
      .filter(({key, value}) => value.start - key.end !== gap(key.text).length)
      .map(({key, value}) => file.replace({start: key.end, end: value.start}, gap(key.text))),
    file.insertAfter(last, (isOneGroup ? '' : file.eol) + lines),
  ]
}

export function goChanges(request: FixRequest): Change[] {
  const {file, span} = request
  const node = file.nodeAt(span)
  const call = callOf(node)
  if (!call) {
    const key = node.children[0]
    const value = node.children.at(-1)?.children[0]
    return key && value ? [turnedOn(request, flagOf(key.text), value, nameIn(file.parentOf(node)) ?? key)] : []
  }
  // Gin takes the flags by position.
  if (call.args.length === 7)
    return (['secure', 'httpOnly'] as const).flatMap((flag, index) => {
      const value = call.args[5 + index]
      return value?.text === 'false' ? turnedOn(request, flag, value, call.args[0]) : []
    })
  const unwrapped = (each: Syntax): Syntax => valueOf(file, each.field('operand') ?? each)
  const fields = unwrapped(unwrapped(call.args.at(-1) ?? node)).field('body')
  const last = fields?.children.at(-1)
  if (!fields || !last) return []
  const isSet = (key: string): boolean => fields.children.some(({children}) => children[0]?.text === key)
  const name = nameIn(fields)
  const keys = ['Secure', 'HttpOnly'].filter((key) => !isSet(key))
  if (keys.includes('HttpOnly') && isForScripts(request, name)) declineToHide()
  return keys.map((key, index) => ({flag: flagOf(key), edits: index === 0 ? adding(file, fields, last, keys) : []}))
}

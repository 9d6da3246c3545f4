// What may be the value of a name, in each of the forms that tie one to it.
import {matchAt, type DetectOptions} from '../rule.ts'
import type {Binding} from './assignment-syntax.ts'
import {blockAt, endsLine, tokenAt, wordAt, wordsAt} from './bare-value.ts'
import {type Candidate, stringsOf} from './expression.ts'
import {endAt, standsAt} from './sticky.ts'
import {LINE_BREAK, LINE_PREFIX, type Value} from './string-literal.ts'

const SCRIPT =
  /\.(?:(?:ba|z|k)?sh|bat|cmd|mk)$|(?:^|\/)(?:\.\w{1,12}rc|\.\w{0,8}profile|Makefile|Dockerfile[\w.]{0,20})$/
const QUOTE = /["'`]/y

// What stands before a name.
const STARTS_LINE = new RegExp(String.raw`(?<=(?:^|\n)${LINE_PREFIX}?[ \t]{0,40}(?:export |- |[@{]|\{?:)?)`, 'y')
const AFTER_DIRECTIVE = /(?<=(?:ENV|setx?|setenv|set -g?x|SetEnv|_header|_param) {1,8})/y
const AFTER_CALLEE = /(?<=(?:cmp|(?<![a-z])[eE]quals?|[cC]ompare\w{0,8}|\.(?:put|set)\w{0,12})\([\w$.>&-]{0,40}|\w :)/y
const FIRST_ARGUMENT = new RegExp(String.raw`(?<=(?:[({](?: ?|${LINE_BREAK})|\(&[\w.]{1,40}, )\\?["'\x60])`, 'y')
const IN_STRING = /(?<=(?:^|[\s(=[,])(["'])[^"'\r\n]{0,200})/y
const IN_LIST = /(?<=[{(,] {1,2})/y

// What stands between the operator and the value.
const ON_NEXT_LINE = new RegExp(String.raw`\\?${LINE_BREAK}(?=[bru@]?["'\x60]|[\w.]{1,40}\()`, 'y')
/** YAML's anchor, tag, or a mapping that only holds the value. */
const NODE_PROPERTY = new RegExp(
  String.raw`(?:&[\w-]{1,40}|!!\w{1,10}|${LINE_BREAK}(?:value|default):) (?=[^\s#;])`,
  'y',
)
const FIRST_OF_TWO = /(?:"[^"\r\n]{0,100}"|'[^'\r\n]{0,100}'), /y
const TO_DEFAULT = /(?:[^\r\n)]|\r?\n(?=[ \t])){0,160}?(?=\bdefault ?=)/y
const SCHEME = /[A-Za-z][A-Za-z-]{1,24} (?:token=["']?)?(?=[\w+/=.~-]{8})/y
/** A call or an index, with a string in it. */
const OPENS_STRING = /[\w$.:&<>[\]()]{0,80}[([{]["']/y

/** `${NAME:-value}` of the shell and Compose, and Spring's `${name:value}`. */
const EXPANSION = /(["']?\$\{[\w.-]{1,80}(?::?[-=]|:(?![?+]))["']?)([^\r\n}]{3,256}?)["']?\}/y
const ELEMENT_TEXT = new RegExp(
  String.raw`((?:${LINE_BREAK})?)([^\0- <][^\r\n<]{3,1024}?|(?<=\[)[^\r\n]{4,1024}?)(?=(?: {0,8}|${LINE_BREAK})(?:<\/|\]\]>))`,
  'y',
)
/** A part of an ARN, or of a type such as AWS::IAM::AccessKey. */
const IN_PATH = /(?<=:):|(?<=:[\w.-]{3,96}:)(?!\s)/y
const PLAIN_CODE = /[&*!]?(?:[A-Z]?[a-z]{3,14}(?![a-z])[_.]?){1,4}(?![A-Za-z])(?:[([,;)]| [{:=]|$)/y

const asBare = (literal: boolean, place: Value | undefined, inProse = false): Candidate[] =>
  place ? [{value: place.value, start: place.start, end: place.end, literal, bare: true, inProse}] : []

const unless = (isDoubted: boolean, strings: Candidate[]): Candidate[] =>
  isDoubted ? strings.map((string) => ({...string, literal: false})) : strings

function captured(pattern: RegExp, text: string, at: number): Candidate[] {
  const match = matchAt(pattern, text, at)
  if (!match) return []
  const [, lead = '', value = ''] = match
  return [{value, start: at + lead.length, end: at + lead.length + value.length, literal: true}]
}

/** Redaction cannot tell what a command has printed, so it reads all of that as settings. */
function readsAsSettings({path, inSettings, forRedaction}: DetectOptions): boolean {
  return inSettings || (forRedaction && path === '')
}

/** Besides settings, the environment, connection strings, options and scripts need no quotes. */
function needsNoQuotes({name, named, operator}: Binding, isTight: boolean, options: DetectOptions): boolean {
  if (readsAsSettings(options)) return true
  if (!isTight) return named.isConstant && operator.endsWith('=') && SCRIPT.test(options.path)
  return named.isConstant || /^(?:Password|Pwd|--.*|-D.*)$/.test(name) || SCRIPT.test(options.path)
}

function bareValues(text: string, binding: Binding, from: number, options: DetectOptions): Candidate[] {
  const {start, operator, form} = binding
  const isTight = operator === '=' && text[from - 1] === '='
  if (!options.inSettings && !isTight && standsAt(PLAIN_CODE, text, from)) return []
  const literal = needsNoQuotes(binding, isTight, options)
  const touching = text.charAt(start - 1)
  const before =
    /[?&;]/.test(touching) || form === 'field' ? touching : (matchAt(IN_STRING, text, start)?.[1] ?? touching)
  const isOwnLine = form === 'field' || (!/["'`?&;,({]/.test(before) && !standsAt(IN_LIST, text, start))
  if (!literal && options.path !== '' && !isOwnLine) return asBare(false, tokenAt(text, from))
  const word = wordAt(text, from, before, isOwnLine && literal)
  const inProse = !isTight && (text[from - 1] === ':' || !word || !endsLine(text, word.end))
  const mayHaveSpaces = isOwnLine && readsAsSettings(options) && (!isTight || standsAt(STARTS_LINE, text, start))
  // In a shell, a command may follow the assignment.
  const mayBeCommand = isTight && !options.inSettings && (word?.value.length ?? 0) >= 8
  const words = mayHaveSpaces && !mayBeCommand ? wordsAt(text, from) : undefined
  return [
    ...asBare(literal, words),
    ...asBare(literal, word, inProse),
    ...(literal && isOwnLine && !inProse ? [] : asBare(false, tokenAt(text, from))),
  ]
}

function assignedValues(text: string, binding: Binding, options: DetectOptions): Candidate[] {
  const {start, operator, valueAt, name, named} = binding
  if (text[start - 1] === '{' && text[start - 2] === '$') return captured(EXPANSION, text, start - 2)
  if (operator === ':' && standsAt(IN_PATH, text, valueAt)) return []
  const expanded = captured(EXPANSION, text, valueAt)
  if (expanded.length > 0) return expanded
  const from = Math.max(valueAt, endAt(ON_NEXT_LINE, text, valueAt), endAt(NODE_PROPERTY, text, valueAt))
  if (standsAt(QUOTE, text, from)) {
    // The quote ends the string that the name is in, as in `"password=" + password`.
    if (text[start - 1] === text[from] && text[start + name.length] !== text[from]) return []
    // As in `user, password = "…", "…"`.
    const isSecond = operator.endsWith('=') && text[start - 2] === ','
    const second = isSecond ? endAt(FIRST_OF_TWO, text, from) : -1
    return stringsOf(text, second >= 0 && standsAt(QUOTE, text, second) ? second : from)
  }
  const block = blockAt(text, from, start)
  if (block.length > 0) return block.flatMap((value) => asBare(readsAsSettings(options) || text[from] === '<', value))
  const credential = named.isHeader ? endAt(SCHEME, text, from) : -1
  if (credential >= 0)
    return /^basic/i.test(text.slice(from, credential)) ? [] : asBare(true, tokenAt(text, credential))
  const strings = stringsOf(text, from)
  const first = strings[0]
  const isQuoted = first && !options.inSettings && (first.start - from < 4 || standsAt(OPENS_STRING, text, from))
  return isQuoted ? strings : [...bareValues(text, binding, from, options), ...strings]
}

function comparedValues(text: string, {named, valueAt}: Binding, {path}: DetectOptions): Candidate[] {
  const strings = stringsOf(text, valueAt).filter(({literal, start}) => literal && start - valueAt < 12)
  return strings.length === 0 && named.isConstant ? asBare(SCRIPT.test(path), tokenAt(text, valueAt)) : strings
}

function listedValues(text: string, {name, start, operator, valueAt}: Binding): Candidate[] {
  if (operator === ',') return standsAt(AFTER_CALLEE, text, start) ? stringsOf(text, valueAt) : []
  const from = Math.max(valueAt, endAt(ON_NEXT_LINE, text, valueAt))
  if (name.startsWith('-')) return stringsOf(text, Math.max(from, endAt(TO_DEFAULT, text, from)))
  if (standsAt(FIRST_ARGUMENT, text, start)) return stringsOf(text, from)
  // Most likely a list of names.
  return from === valueAt && standsAt(QUOTE, text, from) ? unless(true, stringsOf(text, from)) : []
}

function calledValues(text: string, {name, named, start, operator, valueAt}: Binding): Candidate[] {
  const isSetter = named.isConstant || /^-|(?:^|\.)(?:[sS]et|[wW]ith)|^\.[a-z]+$/.test(name)
  const isStatement = operator !== '(' && text[valueAt] !== '`' && standsAt(STARTS_LINE, text, start)
  return unless(!isSetter && !isStatement, stringsOf(text, valueAt).slice(0, 1))
}

function spacedValues(text: string, {name, named, start, valueAt}: Binding, options: DetectOptions): Candidate[] {
  const isOption = name.startsWith('--') || standsAt(AFTER_DIRECTIVE, text, start)
  const isSetting =
    !isOption && readsAsSettings(options) && /^[a-z_.-]+$|^[A-Z]/.test(name) && standsAt(STARTS_LINE, text, start)
  const word = isOption || isSetting ? wordAt(text, valueAt, ' ', false) : undefined
  if (!word || (isSetting && !endsLine(text, word.end + Number(text[word.end] === ';')))) return []
  return asBare(readsAsSettings(options) || name.startsWith('--') || named.isConstant, word)
}

/** Of those that overlap, the longest comes first. */
export function valuesOf(text: string, binding: Binding, options: DetectOptions): Candidate[] {
  const {name, named, form, operator, valueAt} = binding
  // A test runner's verdict.
  if (name === 'PASS' && !options.inSettings && !operator.includes('=') && !standsAt(QUOTE, text, valueAt)) return []
  // In a line of settings, all after the first equals sign is the value.
  const isGlued = /^=[=>]/.test(operator) && /\S/.test(text.charAt(valueAt - 1)) && !standsAt(QUOTE, text, valueAt)
  if (isGlued && (options.inSettings || named.isConstant))
    return bareValues(text, {...binding, operator: '='}, valueAt - operator.length + 1, options)
  switch (form) {
    case 'assigned':
    case 'field':
      return assignedValues(text, binding, options)
    case 'compared':
      return comparedValues(text, binding, options)
    case 'fallback':
      return stringsOf(text, valueAt + Number(text[valueAt] === '{')).filter(({literal}) => literal)
    case 'listed':
      return listedValues(text, binding)
    case 'called':
      return calledValues(text, binding)
    case 'element':
      return captured(ELEMENT_TEXT, text, valueAt)
    case 'said':
      return standsAt(QUOTE, text, valueAt)
        ? unless(true, stringsOf(text, valueAt))
        : asBare(false, wordAt(text, valueAt, ' ', false), true)
    case 'spaced':
      return spacedValues(text, binding, options)
  }
}

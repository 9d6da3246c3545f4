import {type Detection, type Detector, matchAt, type DetectOptions} from '../rule.ts'
import {type Word, wordsAfter} from './command-line.ts'
import {credential, evidenceInSecret, isDetection} from './credential.ts'
import {type Program, PROGRAMS} from './program-table.ts'
import {ARGUMENT} from './rules.ts'
import {partAfter, tailOf, type Value} from './value-syntax.ts'

const NAME = /(?<=^|[^\w.$-]|\\[nt]|(?:^|\s)-)([\w-]{2,24})(?:\.exe)?(?=[ \t\r\n"'])/iy
/** As far as a command may go: over the lines that end in a mark or a comma, or that begin with a dash. */
const EXTENT =
  /.{0,1000}(?:(?:(?<=[\\`^,[\])])\r?\n|\r?\n(?=[^\s]{0,200}[ \t]{0,80}(?:\d{1,7}\t[ \t]{0,80})?(?:-|"?args)(?<![\w]-))).{0,300}){0,40}/y

/** Also as Windows writes one, and a redirection. */
const OPTION = /^(?:--?[A-Z]?[a-z-]*(?:[A-Z][a-z]+)*$|-[A-Za-z]{1,4}$|\/(?:[a-z]+|[A-Z]+|User)(?::|$)|\d?>>?[&/])/

const LONGEST_COMMAND = 4000
const MOST_MENTIONS = 8

const spelled = ({lead, text}: Word): string => lead + text
const listed = (list?: string): string[] => list?.split(' ') ?? []

/** A row of the table, with its lists taken apart. */
interface Usage extends Readonly<Record<'commands' | 'options' | 'prefixes', readonly string[]>> {
  readonly program: Program
}

function usageOf(program: Program): Usage {
  const {command, options, prefixes} = program
  return {program, commands: listed(command), options: listed(options), prefixes: listed(prefixes)}
}

/** The word without its first characters. What stood before a quote stays its lead. */
function restOf(word: Word, length: number): Word {
  if (length <= word.lead.length) return {...word, lead: word.lead.slice(length)}
  return {...tailOf(word, length - word.lead.length), lead: ''}
}

function valuesOfOption(option: string, words: readonly Word[], index: number, {isNamed}: Program): Word[] {
  const word = words[index]
  const whole = word ? spelled(word) : ''
  const isShort = /^-[A-Za-z]$/.test(option)
  // One-letter options may be run together, as in `curl -su`.
  if (whole === option || (option === '-u' && /^-[sSkLfvi]{1,5}u$/.test(whole)))
    return words.slice(index + 1, isNamed && !option.startsWith('-') ? undefined : index + 2)
  if (!word || !whole.startsWith(option)) return []
  if (whole[option.length] === '=') return [restOf(word, option.length + 1)]
  return isShort && !/^-[a-z-]+$/.test(whole) ? [restOf(word, option.length)] : []
}

function operandOf(words: readonly Word[], place: number): Word | undefined {
  const end = words.findIndex((word) => /^\d?[<>]/.test(word.text) && word.text.length < 3)
  const operands = words.slice(0, end < 0 ? undefined : end).filter((word) => !OPTION.test(spelled(word)))
  return operands.at(place)
}

function candidates({program, commands, options, prefixes}: Usage, words: readonly Word[]): Word[] {
  const commandAt = words.findIndex(({text}) => commands.includes(text))
  if (program.command && commandAt < 0) return []
  const operand = program.operand === undefined ? undefined : operandOf(words.slice(commandAt + 1), program.operand)
  return words.flatMap((word, index) => [
    ...options.flatMap((option) => valuesOfOption(option, words, index, program)),
    ...prefixes.flatMap((prefix) => (spelled(word).startsWith(prefix) ? [restOf(word, prefix.length)] : [])),
    ...(word === operand ? [word] : []),
  ])
}

function passwordIn(word: Word, separator: string): Value | undefined {
  const password = word.lead.endsWith(separator) ? word : partAfter(word, separator)
  // Oracle's programs go on with the database.
  const end = separator === '/' ? (password?.text.lastIndexOf('@') ?? -1) : -1
  return password && end > 0 ? {...password, text: password.text.slice(0, end)} : password
}

function judge(text: string, word: Word, program: Program, options: DetectOptions): Detection | undefined {
  const {separator, isNamed, evidence = 'anything'} = program
  if (isNamed) {
    const [name = ''] = spelled(word).split('=')
    const needed = evidenceInSecret(name, options)
    return needed && credential(text, passwordIn(word, '='), {rule: ARGUMENT, evidence: needed}, options)
  }
  if (!separator) return credential(text, word, {rule: ARGUMENT, evidence}, options)
  // Some services take their key as the user, with no password or a stand-in.
  const [user = ''] = word.text.split(separator)
  return (
    credential(text, passwordIn(word, separator), {rule: ARGUMENT, evidence}, options) ??
    (/^[\w-]{20,200}:(?:[xX]|api_token|x-oauth-basic)?$/.test(word.text)
      ? credential(text, {...word, text: user}, {rule: ARGUMENT, evidence: 'random'}, options)
      : undefined)
  )
}

/** Most mentions of a program have none of its telling words after them, and are not worth taking apart. */
function mayApply({commands, options, prefixes, program}: Usage, ahead: string): boolean {
  const isAhead = (word: string): boolean => ahead.includes(word) || (word === '-u' && ahead.includes('u '))
  if (commands.length > 0 && !commands.some(isAhead)) return false
  return program.operand !== undefined || options.some(isAhead) || prefixes.some(isAhead)
}

/** A command may name its program again, as a host or a user. Text that keeps doing so is not worth reading each time. */
function endOfCommand(text: string, at: number, name: string): number {
  const parts = text.slice(at, at + LONGEST_COMMAND).split(name, MOST_MENTIONS + 1)
  return at + parts.join(name).length
}

function programDetector(keyword: string, usages: readonly Usage[]): Detector {
  const offset = keyword.search(/\w/)
  return {
    keywords: [keyword],
    detect(text, keywordAt, options) {
      const at = keywordAt + offset
      const [name, stem = ''] = matchAt(NAME, text, at) ?? []
      // `mysql` also stands at the start of `mysqldump`, which has a keyword of its own.
      if (!name || offset + stem.length > keyword.length) return undefined
      const ahead = matchAt(EXTENT, text, at)?.[0] ?? ''
      const likely = usages.filter((usage) => mayApply(usage, ahead))
      const words = likely.length > 0 ? wordsAfter(text, at + name.length, endOfCommand(text, at, stem)) : []
      return likely
        .flatMap((usage) => candidates(usage, words).map((word) => judge(text, word, usage.program, options)))
        .filter(isDetection)
    },
  }
}

/** A short name is too common without what ends it. */
function keywordsOf(name: string): string[] {
  if (name.length > 4) return [name]
  return name.length > 2
    ? [`${name} `, `${name}"`, `${name}'`, `- ${name}`, `${name}.exe`]
    : [`${name} `, `"${name}"`, `'${name}'`, `${name}.exe`]
}

export function programDetectors(): Detector[] {
  const byKeyword = new Map<string, Usage[]>()
  for (const program of PROGRAMS) {
    const usage = usageOf(program)
    for (const keyword of program.keywords ?? listed(program.names).flatMap(keywordsOf))
      byKeyword.set(keyword, [...(byKeyword.get(keyword) ?? []), usage])
  }
  return Array.from(byKeyword, ([keyword, usages]) => programDetector(keyword, usages))
}

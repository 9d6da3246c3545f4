import {type Effects, MARK, noEffects, type ScriptEnvironment} from './script.ts'
import {outputOf, wordThatRuns} from './shell-programs.ts'
import {type Word, WordReader} from './shell-words.ts'

const BLANKS = /(?:[ \t\r]|\\\r?\n)*(?:#.*)?/y
const SEPARATOR = /&&|\|\||\|&?\s*|[;&()\n]/y
const REDIRECTION = /(?:\d|&)?(<<<|<<-?|>>?&?|<)[ \t]*/y
const ASSIGNMENT = /^(\w+)(\+?)=/
const DECLARES = /^(?:export|local|declare|readonly)$/
const OPENS = /^(?:if|case|for|while|until)$/
const CLOSES = /^(?:fi|esac|done)$/
const LEADS = /^(?:then|else|elif|do|!|time)$/
/** A test that the whole of a variable is of plain characters. */
const VALIDATION = /\$\{?(\w+)\}?"? +=~ +\^(?:[\w/|()[\]{},+*?-]|\\\.|\.(?![*+])){1,200}\$ /g
/** More of what a pipeline prints is not needed to tell the names that it sets. */
const MAX_PIPED = 2000

interface Command {
  readonly words: Word[]
  input: string
  /** The file that it prints to. */
  target?: string
}

/** Walks a script once from top to bottom, following an outsider's text through variables, pipes and GitHub's files. */
class Shell {
  readonly effects = noEffects()
  readonly #environment: ScriptEnvironment
  readonly #reader: WordReader
  readonly #variables = new Map<string, boolean>()
  readonly #validated: ReadonlySet<string | undefined>
  /** For each of GitHub's files, the value of several lines that is being written. */
  readonly #unfinished = new Map<Map<string, boolean>, {name: string; delimiter: string}>()
  /** Where each line that has a here-document goes on, after the document. */
  readonly #resumes = new Map<number, number>()
  #branches = 0
  #isAfterTest = false

  constructor(script: string, environment: ScriptEnvironment) {
    this.#environment = environment
    this.#validated = new Set(
      /\bexit\b/.test(script) ? Array.from(script.matchAll(VALIDATION), ([, name]) => name) : [],
    )
    this.#reader = new WordReader(script, {
      isTainted: (name) => !this.#validated.has(name) && (this.#variables.get(name) ?? environment.isTainted(name)),
      substitute: (closer) => this.run(closer),
    })
  }

  /** Gives what the commands print. */
  run(closer?: string): string {
    const reader = this.#reader
    /** What each open group has printed. */
    const printed = ['']
    for (let piped = ''; reader.at < reader.text.length;) {
      const {words, input, target} = this.#command(piped, closer)
      let opened = 0
      for (; words[opened]?.text === '{'; opened++) printed.push('')
      words.splice(0, opened)
      const isGroupEnd = words[0]?.text === '}' && printed.length > 1
      const output = this.#written(isGroupEnd ? (printed.pop() ?? '') : this.#execute(words, input), words, target)

      const isEnd = reader.text[reader.at] === closer && (closer === '`' || printed.length === 1)
      const separator = isEnd ? '' : (reader.take(SEPARATOR)?.[0] ?? '')
      const isPipe = separator.startsWith('|') && separator !== '||'
      piped = isPipe ? shortened(output) : ''
      if (!isPipe) printed.push((printed.pop() ?? '') + output)
      if (isEnd) return (reader.at++, printed.join(''))
      if (separator === '(') printed.push('')
      // What follows a subshell is its redirection, so its output is handed to that as input.
      else if (separator === ')' && printed.length > 1) piped = printed.pop() ?? ''
      else if (separator === '\n') reader.at = Math.max(reader.at, this.#resumes.get(reader.at - 1) ?? 0)
      this.#isAfterTest = separator === '&&' || separator === '||'
    }
    return printed.join('')
  }

  #command(input: string, closer?: string): Command {
    const reader = this.#reader
    const command: Command = {words: [], input}
    for (;;) {
      reader.take(BLANKS)
      const operator = reader.take(REDIRECTION)?.[1]
      const word = reader.word(closer)
      if (operator === '<<<') command.input = `${word.text}\n`
      else if (operator?.startsWith('<<')) command.input = this.#hereDocument(word)
      else if (operator === '<') command.input = word.text
      else if (operator) command.target = operator.endsWith('&') ? command.target : (command.target ?? word.text)
      else if (word.end > word.start) command.words.push(word)
      // White space that the shell does not take for such.
      else if (!reader.take(/[^\S\n]/y)) return command
    }
  }

  #hereDocument({start, end, text: delimiter}: Word): string {
    const reader = this.#reader
    const back = reader.at
    reader.take(/[^\n]{0,2000}/y)
    const lineEnd = reader.at++
    if (reader.text[lineEnd] !== '\n' || this.#resumes.has(lineEnd)) return ((reader.at = back), '')
    const isLiteral = /["'\\]/.test(reader.text.slice(start, end))
    let body = ''
    while (reader.at < reader.text.length) {
      const lineStart = reader.at
      const line = reader.take(/[^\n]*\n?/y)?.[0] ?? ''
      if (line.trim() === delimiter) break
      const next = reader.at
      if (!isLiteral) reader.at = lineStart
      body += isLiteral ? line : reader.expanded(() => reader.at >= next)
    }
    this.#resumes.set(lineEnd, reader.at)
    // The rest of the line is read next. If that loses its way, the document must still not be read again.
    reader.at = this.#resumes.size > 200 ? reader.at : back
    return body
  }

  #execute(words: Word[], input: string): string {
    let skip = 0
    for (const {text} of words) {
      const assignment = ASSIGNMENT.exec(text)
      if (OPENS.test(text)) this.#branches++
      else if (CLOSES.test(text)) this.#branches--
      else if (assignment?.[1]) this.#set(this.#variables, assignment[1], text.includes(MARK), assignment[2] === '+')
      else if (!LEADS.test(text) && !DECLARES.test(text)) break
      skip++
    }
    const [first] = words
    const rest = words.slice(skip)
    if (!first) return input
    if (first.text === 'for' && rest[0]) {
      this.#set(
        this.#variables,
        rest[0].text,
        rest.some(({text}) => text.includes(MARK)),
      )
      return ''
    }
    if (rest[0]?.text === 'read') for (const {text} of rest) this.#set(this.#variables, text, input.includes(MARK))
    const running = wordThatRuns(rest, input)
    if (running) this.effects.runs.push({start: running.start, end: running.end})
    const isString = words.length === 1 && this.#reader.text[first.start] === '"'
    return outputOf(isString ? words : rest, input, this.#environment)
  }

  /** A harmless value clears a name only if it is sure to be set. */
  #set(names: Map<string, boolean>, name: string, isTainted: boolean, mayKeepOld = false): void {
    if (isTainted || !(mayKeepOld || this.#branches > 0 || this.#isAfterTest)) names.set(name, isTainted)
  }

  /** Gives what is left of the output after redirection. */
  #written(output: string, words: readonly Word[], target?: string): string {
    const copies = /^(?:tee|out-file)$/i.test(words[0]?.text ?? '') ? words.map(({text}) => text) : []
    const files = [target, ...copies]
    if (files.includes('$GITHUB_ENV')) this.#record(output, this.effects.env)
    if (files.includes('$GITHUB_OUTPUT')) this.#record(output, this.effects.outputs)
    const retired = words.length > 0 && /^::set-(output|env) name=([\w-]+)::/.exec(output)
    if (retired)
      this.#set(this.effects[retired[1] === 'env' ? 'env' : 'outputs'], retired[2] ?? '', output.includes(MARK))
    return target === undefined ? output : ''
  }

  /** The files take `name=value`, or `name<<delimiter` with the value on the lines up to that. */
  #record(output: string, names: Map<string, boolean>): void {
    for (const line of output.split('\n')) {
      const open = this.#unfinished.get(names)
      const [, name, operator, value = ''] = /^([\w-]+)(=|<<)([^]*)/.exec(line) ?? []
      if (open && line.trim() === open.delimiter) this.#unfinished.delete(names)
      else if (open) this.#set(names, open.name, line.includes(MARK), true)
      else if (name) this.#set(names, name, value.includes(MARK))
      if (!open && name && operator === '<<') this.#unfinished.set(names, {name, delimiter: value.trim()})
    }
  }
}

function shortened(output: string): string {
  return output.length > MAX_PIPED ? output.slice(0, MAX_PIPED) + (output.includes(MARK) ? MARK : '') : output
}

/** For the POSIX shells, and for what PowerShell has in common with them. */
export function effectsOfShell(script: string, environment: ScriptEnvironment): Effects {
  const shell = new Shell(script, environment)
  shell.run()
  return shell.effects
}

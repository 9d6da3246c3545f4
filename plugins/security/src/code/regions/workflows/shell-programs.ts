// What common programs do with the text that they are given.
import {MARK, type ScriptEnvironment} from './script.ts'
import type {Word} from './shell-words.ts'

const INTERPRETER = /^(?:(?:ba|da|k|z)?sh|python[\d.]*|node|perl|ruby|pwsh|powershell)$/
const SHELL_CODE_OPTION = /^-(?:[a-z]{0,5}c|Command)$/
const SCRIPT_CODE_OPTION = /^(?:-[a-z]{0,3}e|-p|--eval|--print)$/
const EVALUATES = /^(?:eval|iex|invoke-expression)$/i
const PRINTS = /^(?:echo|printf|write-output)$/i
/** Of any other program, the output is taken for its own. */
const PASSES_TEXT_ON = /^(?:cat|tee|sed|tr|cut|awk|grep|head|tail|sort|uniq|rev|xargs|basename|dirname|out-file)$/i
/** Keeps only a set of plain characters. */
const RESTRICTS = [
  /^tr -(?:cd|dc|cs?|d -c) (?:[\w./[\]-]|\\n|:(?:alnum|alpha|digit|lower|upper):)+(?: |$)/,
  /^sed .*\bs.\[\^(?:[\w./-]|\[:alnum:\]){1,80}\].{0,12}g\b/,
  /^grep (?:-\w+ ){0,5}-(?=\w{0,5}o)\w+ (?!.*(?:(?<!\\)\.[*+]|\[\^|\\S))/,
]

const nameOf = (word?: Word): string => word?.text.slice(word.text.lastIndexOf('/') + 1) ?? ''
const isMarked = ({text}: Word): boolean => text.includes(MARK)

/** The word through which a command runs an outsider's text as code. */
export function wordThatRuns(words: readonly Word[], input: string): Word | undefined {
  const program = nameOf(words[0])
  if (EVALUATES.test(program)) return words.find(isMarked) ?? (input.includes(MARK) ? words[0] : undefined)
  if (PRINTS.test(program)) return undefined
  // It may come after sudo, xargs or docker run.
  const at = words.findIndex((word) => INTERPRETER.test(nameOf(word)))
  if (at < 0) return undefined
  const rest = words.slice(at + 1)
  const codeOption = /^(?:node|perl|ruby)$/.test(nameOf(words[at])) ? SCRIPT_CODE_OPTION : SHELL_CODE_OPTION
  const option = rest.findIndex(({text}) => codeOption.test(text))
  // After the name of a script, an option is the script's.
  const isOwn = rest.slice(0, Math.max(0, option)).every(({text}) => /^-|^pipefail$/.test(text))
  if (option >= 0) return isOwn ? rest.slice(option + 1, option + 2).find(isMarked) : undefined
  const readsCode = (at === 0 || program === 'sudo') && rest.every(({text}) => text.startsWith('-'))
  return readsCode && input.includes(MARK) ? words[at] : undefined
}

function printf([format = '', ...values]: readonly string[]): string {
  let next = 0
  const once = (): string =>
    format.replace(/%[-\d.]{0,9}([a-z])/g, (_, type: string) => {
      const value = values[next++] ?? ''
      return 'sb'.includes(type) ? value : '_'
    })
  // The format is used again for values that are left over.
  return [once(), ...(next > 0 && !/%[qd]/.test(format) ? values.slice(next) : [])].join('\n').replaceAll('\\n', '\n')
}

function jq(values: readonly string[], input: string, {isTaintedField}: ScriptEnvironment): boolean {
  const path = values.find((value) => /^\.[\w.[\]]+$/.test(value))?.replaceAll('[]', '[0]')
  if (values.includes('$GITHUB_EVENT_PATH') || input === '$GITHUB_EVENT_PATH') return isTaintedField(path ?? '')
  if (values.some((value) => value.includes(MARK))) return true
  return input.includes(MARK) && !/(?:\b|_)(?:number|id|sha|login|url|action|state)$/.test(path ?? '')
}

/** What a command prints, as far as that matters. */
export function outputOf(words: readonly Word[], input: string, environment: ScriptEnvironment): string {
  const program = nameOf(words[0])
  const values = words.slice(1).map(({text}) => text)
  if (program === 'printf') return printf(values)
  if (PRINTS.test(program)) return `${values.filter((value) => !/^-[neE]+$/.test(value)).join(' ')}\n`
  if (program === 'jq') return jq(values, input, environment) ? `${MARK}\n` : ''
  // To PowerShell, a string alone is output.
  if (words.length === 1 && words[0]?.text.includes('=')) return `${words[0].text}\n`
  if (program === 'cat' && values.includes('$GITHUB_EVENT_PATH')) return '$GITHUB_EVENT_PATH'
  const line = [program, ...values].join(' ').slice(0, 500)
  if (!PASSES_TEXT_ON.test(program) || RESTRICTS.some((pattern) => pattern.test(line))) return ''
  return /name$/.test(program) && words.some(isMarked) ? `${MARK}\n` : input
}

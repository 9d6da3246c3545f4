import {blank} from '../region.ts'
import {type Effects, MARK, noEffects, type ScriptEnvironment} from './script.ts'

const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g
/** A statement that matters, with its value up to the end of the line. */
const STATEMENT = new RegExp(
  String.raw`(?:${[
    String.raw`\b(?:const|let|var) +(?<variable>\w+) *=`,
    String.raw`\bcore\.(?<setter>setOutput|exportVariable)\(\s*['"\x60](?<name>[\w-]+)['"\x60] *,`,
    String.raw`(?<![\w.])(?<runner>eval|new Function)\(|\b(?<shell>execSync)\(`,
    String.raw`^return\b`,
  ].join('|')})(?=\s*(?<value>[^;\n]{0,500}))`,
  'gm',
)
const REFERENCE = /(?<![\w.])(?:process\.env\.(\w+)|context\.payload((?:\??\.\w+\b(?!\())+)|(\w+))/g
/** The value is then a truth, a number or a part that a pattern has chosen. */
const YIELDS_NO_TEXT =
  /[=!]==?|\.(?:test|includes|startsWith|endsWith|match|length)\b|\b(?:Number|parseInt|await)\b|\/\[\^/

/** A reading by lines of the JavaScript of `actions/github-script`, which follows plain variables only. */
export function effectsOfGithubScript(script: string, {isTainted, isTaintedField}: ScriptEnvironment): Effects {
  const effects = noEffects()
  const variables = new Set<string>()
  const holdsText = (value: string): boolean => {
    const code = value.replace(/`[^`]*`/g, (literal) => literal.match(/\$\{[^{}]*\}/g)?.join('') ?? '')
    if (YIELDS_NO_TEXT.test(code)) return false
    return [...code.matchAll(REFERENCE)].some(([, env, field, variable = '']) =>
      env ? isTainted(env) : field ? isTaintedField(field.replaceAll('?', '')) : variables.has(variable),
    )
  }
  // Of the strings, only those that may name an output are kept.
  const code = script.replace(COMMENT_OR_STRING, (text) => (/^['"][\w-]+['"]$/.test(text) ? text : blank(text)))
  for (const {groups = {}, index, 0: head} of code.matchAll(STATEMENT)) {
    const {variable, setter, name = 'result', runner, shell, value = ''} = groups
    if (!value.includes(MARK) && !holdsText(value.replace(/(['"])[\w-]+\1/g, ''))) continue
    if (variable) variables.add(variable)
    else if (runner ?? shell) effects.runs.push({start: index, end: index + head.length + value.length})
    else effects[setter === 'exportVariable' ? 'env' : 'outputs'].set(name, true)
  }
  return effects
}

// A statement that leaves the function, for the languages in which a throw would end the process.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {scopeOf, statementOf, statementsBefore} from '../calls.ts'
import {asArgument} from '../concatenation.ts'
import {GO} from '../languages/go.ts'
import {styled} from '../languages/javascript.ts'
import {definitionsOf, holds, isVariable} from '../origins/definitions.ts'
import {parametersOf, resultsOf} from '../origins/functions.ts'
import {type Edit, nodesUnder, type SourceFile} from '../source-file.ts'
import {isRepeatable} from './data.ts'
import {insideTest} from './helpers.ts'
import type {Join} from './joins.ts'

interface Refusal {
  readonly code: string
  readonly edits: readonly Edit[]
  /** For the caveat. */
  readonly words: string
}

const FORBIDDEN = 'gets a 403'

function javascriptRefusal(file: SourceFile, scope: Syntax): Refusal | undefined {
  const [request = '', response = ''] = parametersOf(scope).map((each) => (each.field('pattern') ?? each).text)
  if (!/^_?req(uest)?$|^\{/.test(request) || !/^res(p|ponse)?$/.test(response)) return undefined
  const results = resultsOf({file, node: scope})
  // A function whose result is used is no handler, and its caller would carry on.
  if (results.some(({node}) => !node.text.split(/\W+/).some((word) => word === response || word === 'next')))
    return undefined
  const ending = results.length > 0 ? `return ${response}.end();` : `${response}.end();\nreturn;`
  return {code: styled(file, `${response}.statusCode = 403;\n${ending}`), edits: [], words: FORBIDDEN}
}

function zeroOf(type: string): string | undefined {
  if (
    /^(\*|\[\]|map\[|chan\b|func\b|interface\b|any$|error$|io\.\w+er$|(fs|os)\.FileInfo$|(fs|http)\.File$)/.test(type)
  )
    return 'nil'
  return type === 'string' ? '""' : type === 'bool' ? 'false' : /^(u?int|float)\d*$/.test(type) ? '0' : undefined
}

function goRefusal(file: SourceFile, scope: Syntax): Refusal | undefined {
  const result = scope.field('result')
  const types = (result?.kind === 'parameter_list' ? result.children : result ? [result] : []).flatMap((each) =>
    each.kind === 'parameter_declaration'
      ? Array<string>(each.fields('name').length || 1).fill(each.field('type')?.text ?? '')
      : each.text,
  )
  const zeros = types.slice(0, -1).map(zeroOf)
  if (types.at(-1) === 'error' && !zeros.includes(undefined)) {
    const {name, edits} = GO.imported(file, 'errors', 'New')
    return {
      code: `return ${[...zeros, `${name}("the path is outside its folder")`].join(', ')}`,
      edits,
      words: 'returns an error',
    }
  }
  const named = (type: string): string | undefined =>
    scope
      .field('parameters')
      ?.children.find((each) => each.field('type')?.text === type && each.field('name')?.text !== '_')
      ?.field('name')?.text
  const writer = named('http.ResponseWriter')
  const context = named('*gin.Context')
  const reply = writer
    ? `http.Error(${writer}, "Forbidden", http.StatusForbidden)`
    : context && `${context}.AbortWithStatus(403)`
  return reply && !result ? {code: `${reply}\nreturn`, edits: [], words: FORBIDDEN} : undefined
}

/** The variable that the statement gives the path to, if it does nothing after that. */
function targetOf({file, node, folder}: Join, statement: Syntax): string | undefined {
  const assignment = file.closest(node, (each) => each !== node && each.kind !== 'expression_list')
  const target = assignment?.field('name') ?? assignment?.field('left')
  const isLast = /^;?$/.test(file.text.slice(node.end, statement.end)) && !assignment?.tokens.includes('+=')
  const isAssigned = /^(variable_declarator|assignment_(expression|statement)|short_var_declaration|var_spec)$/.test(
    assignment?.kind ?? '',
  )
  if (!target || !isAssigned || !isLast || !/^[\w$]+$/.test(target.text)) return undefined
  return folder.split(/[^\w$]+/).includes(target.text) ? undefined : target.text
}

/** The join is made whenever the statement starts, and with the values that its variables then have. */
function canLead({file, node, data}: Join, statement: Syntax): boolean {
  for (let at = node; at !== statement; at = file.parentOf(at) as Syntax) {
    const parent = file.parentOf(at) as Syntax
    const isConditional =
      /ternary|^(for|while|do)_|_clause$/.test(parent.kind) || /^(consequence|alternative|body)$/.test(at.role ?? '')
    const isLater =
      (at.role === 'right' && /^(&&|\|\||\?\?)$/.test(parent.tokens[0] ?? '')) ||
      (at.kind === 'variable_declarator' && parent.children[0] !== at) ||
      (at.role === 'condition' && parent.field('initializer'))
    if (isConditional || isLater) return false
  }
  const isPlain = (each: Syntax): boolean => [...nodesUnder(each)].every(({kind}) => !/call|new_/.test(kind))
  return data.every(isPlain) && isRepeatable(node) && !node.text.includes('\n')
}

/** The same join in the condition of an `if` around it, as in a test that the file exists. One guard serves both. */
function outermost(join: Join): Join {
  const {file, node} = join
  const scope = scopeOf(file, node)
  let found = node
  for (let at = file.parentOf(node); at && at !== scope; at = file.parentOf(at)) {
    const condition = at.kind === 'if_statement' ? at.field('condition') : undefined
    const same =
      condition &&
      [...nodesUnder(condition)].find(
        (each) => each.end - each.start === node.end - node.start && each.text === node.text,
      )
    const isSteady = [...nodesUnder(node)].every(
      (use) => !isVariable(use) || definitionsOf(file, use).every(({name}) => !holds(at, name)),
    )
    if (same && isSteady) found = same
  }
  return {...join, node: found}
}

/** Undefined where the function has no way to refuse, or no statement can go beside the join. */
export function guardOf(given: Join): {edits: Edit[]; words: string} | undefined {
  const join = outermost(given)
  const {file, node, folder} = join
  const isGo = file.language === 'go'
  const statement = statementOf(file, node)
  const refusal = (isGo ? goRefusal : javascriptRefusal)(file, scopeOf(file, node))
  if (!statement || !refusal) return undefined
  const target = file.standsAlone(statement) ? targetOf(join, statement) : undefined
  if (!target && !canLead(join, statement)) return undefined
  const test = insideTest(file)
  const condition = `!${test.name}(${folder}, ${target ?? asArgument(file, node)})`
  const code = `if ${isGo ? condition : `(${condition})`} {\n${refusal.code.replace(/^/gm, '  ')}\n}`
  const edit = target
    ? file.insertAfter(statement, file.laidOut(code, file.indentAt(statement.start)))
    : statementsBefore(file, statement, code)
  return edit && {edits: [...test.edits, ...refusal.edits, edit], words: refusal.words}
}

// The call that escapes a value, in each language: the file's own escaper, the language's, or a small helper.
import type {Language} from '../../code/languages.ts'
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf} from '../calls.ts'
import {decline} from '../fixer.ts'
import {isUnshadowed, type Provided} from '../languages/dialect.ts'
import {dialectOf} from '../languages/index.ts'
import {isTyped} from '../languages/javascript.ts'
import {declaredType, definitionsAhead, isVariable} from '../origins/definitions.ts'
import {functionsNamed} from '../origins/functions.ts'
import type {Operand} from '../origins/parts.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'

/** The calls to put round a value, the outermost first. */
type Escaper = (operand: Operand) => Provided[]

const known = (name: string): Provided => ({name, edits: []})
/** The ampersand is first, so that those of the others are not escaped again. */
const ENTITIES = [
  ['&', '&amp;'],
  ['<', '&lt;'],
  ['>', '&gt;'],
  ['"', '&quot;'],
  ["'", '&#39;'],
] as const

function javascriptEscaper(file: SourceFile): Provided[] {
  for (const binding of dialectOf(file).bindings(file)) {
    const {module, member, name} = binding
    const hasEscape = /^(lodash(-es)?|underscore|he)$/.test(module)
    const isIt = /^(escape-html|lodash[./]escape)$/.test(module) || (hasEscape && member === 'escape')
    if ((isIt || (hasEscape && !member)) && isUnshadowed(file, binding))
      return [known(isIt ? name : `${name}.escape`), ...(isTyped(file) || module === 'he' ? [known('String')] : [])]
  }
  for (const name of ['escapeHtml', 'escapeHTML', 'htmlEscape']) {
    const [own] = functionsNamed(file, name)
    if (own && file.parentOf(own) === file.root && /&lt;/.test(own.text) && /&#(0?39|x27);/.test(own.text))
      return [known(name), ...(own.text.includes('String(') ? [] : [known('String')])]
  }
  const steps = ENTITIES.map(([mark, entity]) => `\n    .replace(/${mark.replace("'", '\\x27')}/g, '${entity}')`)
  const signature = isTyped(file) ? '(value: unknown): string' : '(value)'
  const define = (name: string): string => `function ${name}${signature} {\n  return String(value)${steps.join('')};\n}`
  return [dialectOf(file).helper(file, 'escapeHtml', define)]
}

function pythonFramework(file: SourceFile): string | undefined {
  const modules = dialectOf(file)
    .bindings(file)
    .map(({module}) => module.split('.')[0])
  if (modules.includes('html')) return undefined
  if (modules.includes('django')) return 'django.utils.html'
  return modules.includes('markupsafe') || modules.includes('flask') ? 'markupsafe' : undefined
}

const python: Escaper = ({file, node, hole}) => {
  const around = hole?.literal ? [hole.literal] : (file.parentOf(node)?.children ?? [])
  if (around.some(({text}) => /^r?br?["']/i.test(text)))
    decline('The markup is built from bytes. Build it as text, and encode it afterwards.')
  const module = file.once(pythonFramework)
  // MarkupSafe's result escapes whatever is added to it, the page's own markup too.
  if (module && (module !== 'markupsafe' || hole?.literal)) return [dialectOf(file).imported(file, module, 'escape')]
  const isText = (hole && !hole.literal) || declaredType(file, node) === 'str' || callOf(node)?.name.text === 'str'
  const isNamed = file.named('html').every(({role}) => role === 'object' || role === 'attribute') || isImported(file)
  const {name, edits} = dialectOf(file).imported(file, 'html', isNamed ? undefined : 'escape')
  return [{name: isNamed ? `${name}.escape` : name, edits}, ...(isText ? [] : [known('str')])]
}

const isImported = (file: SourceFile): boolean =>
  dialectOf(file)
    .bindings(file)
    .some((each) => each.module === 'html' && !each.member && isUnshadowed(file, each))

const javaHelper = (file: SourceFile): Provided =>
  dialectOf(file).helper(file, 'escapeHtml', (name) =>
    [
      `private static String ${name}(Object value) {`,
      '  if (value == null) {\n    return null;\n  }',
      `  return value.toString()${ENTITIES.map(([mark, entity]) => `\n      .replace(${JSON.stringify(mark)}, "${entity}")`).join('')};`,
      '}',
    ].join('\n'),
  )

const java: Escaper = ({file, node, hole}) => {
  if (declaredType(file, node)?.endsWith(']')) decline('The value is an array. Make it a string, and escape that.')
  const imported = (type: string): boolean =>
    dialectOf(file)
      .bindings(file)
      .some(({module}) => module === type)
  const asText = declaredType(file, node) === 'String' ? [] : [known('String.valueOf')]
  if (imported('org.owasp.encoder.Encode')) return [known('Encode.forHtml'), ...asText]
  // Spring's throws on null, which joining would have printed.
  if (hole && imported('org.springframework.web.util.HtmlUtils'))
    return [known('HtmlUtils.htmlEscape'), known('String.valueOf')]
  return [file.once(javaHelper)]
}

function isGoString(file: SourceFile, node: Syntax, depth = 4): boolean {
  const type = declaredType(file, node)
  const [{kind, value} = {}] = isVariable(node) ? definitionsAhead(file, node) : []
  if (type || !depth) return type === 'string'
  if (kind === 'assigned' && value) return isGoString(file, value, depth - 1)
  return /((FormValue|PathValue|Param|PostForm|Query|(Query\(\)|Header|Form)\.Get)\("[^"]*"[^()]*\)|\.URL\.(Path|RawQuery)|\.(String|Error|UserAgent|Referer)\(\))$|^string\(/.test(
    node.text,
  )
}

const go: Escaper = ({file, node, hole}) => {
  const escape = dialectOf(file).imported(file, 'html', 'EscapeString')
  const list = file.parentOf(node)
  const callee = list && callOf(file.parentOf(list) ?? list)?.name.text
  const isJoined = hole
    ? !hole.literal
    : callee === 'WriteString' ||
      /^(type_conversion|binary)_expression$/.test(list?.kind ?? '') ||
      (list && file.parentOf(list)?.tokens.includes('+='))
  if (isJoined || isGoString(file, bare(node))) return [escape]
  if (!hole && !/print/.test(callee ?? '')) decline('The value may not be a string. Make it one, and escape that.')
  const asBytes = hole?.literal && printsBytes(valueOf(file, hole.literal).text)
  const {name, edits} = dialectOf(file).imported(file, 'fmt', asBytes ? 'Sprintf' : 'Sprint')
  return [escape, {name: asBytes ? `${name}("%s", ` : name, edits}]
}

/** `%s` prints bytes as text, where `%v` and Sprint print numbers. */
function printsBytes(template: string): boolean {
  const hasText = /%[-\d]*[sq]/.test(template)
  const hasAny = /%[-+#\d]*v/.test(template)
  if (hasText && hasAny) decline('The value may not be a string. Make it one, and escape that.')
  return hasText
}

const ESCAPERS: Partial<Record<Language, Escaper>> = {
  javascript: ({file}) => file.once(javascriptEscaper),
  python,
  java,
  go,
}

export function escaping(operand: Operand): Edit[] {
  const {file, node, hole} = operand
  if (!/^(:?[-<>^]?\d*s?|q)$/.test(hole?.format ?? ''))
    decline('The value is formatted in a way that escaping would change. Format it first, and escape the result.')
  const calls = ESCAPERS[file.language]?.(operand) ?? decline('There is no fix for this language.')
  const opening = calls.map(({name}) => (name.includes('(') ? name : `${name}(`)).join('')
  return [
    ...calls.flatMap(({edits}) => edits),
    ...file.wrap(node.kind === 'parenthesized_expression' ? bare(node) : node, opening, ')'.repeat(calls.length)),
  ]
}

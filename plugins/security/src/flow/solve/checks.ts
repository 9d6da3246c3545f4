// The conditions that rules and models put on a call or an assignment.
import {codeAround} from '../../code/code-around.ts'
import type {Check, Conditions, Fix, Part, Span, TextEdit} from '../../code/rule.ts'
import type {Constant, Node} from '../ir.ts'
import {nodesIn} from '../lower/walk.ts'
import {classIn} from './classes.ts'
import {NONE, type Value} from './domain.ts'
import type {Invocation} from './invocation.ts'
import {writtenWord} from './names.ts'
import type {Run} from './run.ts'
import {HARMLESS} from './value.ts'

export interface Operand {
  readonly value: Value
  readonly node?: Node
  readonly span?: Span
}

const LINE_REACH = 160
const MAX_CONDITIONS = 12

function argumentAt({node, args, places}: Invocation, position: number): Operand[] {
  const value = args[position]
  const place = places?.[position]
  if (!value) return []
  if (node?.op !== 'call' || place === undefined) return [{value}]
  const [start, end] = node.spans.slice(place * 2 + 2)
  return [{value, node: node.args[place], span: start === undefined || end === undefined ? undefined : {start, end}}]
}

/** A keyword argument, or an entry of a record that is passed. */
function optionNamed({node, args, keywords}: Invocation, name: string): Operand[] {
  const value = keywords?.get(name) ?? args.findLast(({fields}) => fields?.has(name))?.fields?.get(name)
  if (!value) return []
  const entries =
    node?.op === 'call'
      ? node.args.flatMap((arg) => (typeof arg === 'object' && arg.op === 'record' ? arg.entries : [arg]))
      : NONE
  for (const entry of entries) {
    if (typeof entry !== 'object' || entry.op !== 'entry' || (entry.key as {value?: Constant}).value !== name) continue
    return [{value, node: entry.value, span: {start: entry.valueAt, end: entry.end}}]
  }
  return [{value}]
}

/** The object before the last name of a callee or a target. */
function objectSpan(run: Run, start: number, end: number): Span {
  const member = /\s*(\??\.|::)\s*[\w$]+\s*$|\[[^[]*$/.exec(
    run.module.text
      .slice(Math.max(start, end - LINE_REACH), end)
      .replace(/\s*\S?=\s*$/, (sign) => ' '.repeat(sign.length)),
  )
  return {start, end: end - (member?.[0].length ?? 0)}
}

export function partsAt(run: Run, call: Invocation, part: Part): Operand[] {
  if (typeof part === 'object') return part.map((each) => partsAt(run, call, each)).find(({length}) => length > 0) ?? []
  if (typeof part === 'number') return call.args[part] || !call.spread ? argumentAt(call, part) : [{value: call.spread}]
  const {node, receiver, value, args} = call
  const [start = 0, end = 0] = node?.op === 'call' ? node.spans : [node?.at, node?.valueAt]
  switch (part) {
    case '*':
      return [
        ...[...args.keys()].flatMap((index) => argumentAt(call, index)),
        ...[...(call.keywords?.keys() ?? NONE)].flatMap((name) => optionNamed(call, name)),
        ...(call.spread ? [{value: call.spread}] : NONE),
      ]
    case '$LAST':
      return argumentAt(call, args.length - 1)
    case '$MATCH':
      return node ? [{value: HARMLESS, span: {start: node.at, end: node.end}}] : []
    case '$CALLEE':
      return [{value: HARMLESS, span: {start, end}}]
    case '$VALUE':
      return value && node && node.op !== 'call'
        ? [{value, node: node.value, span: {start: node.valueAt, end: node.end}}]
        : []
    case '$RECEIVER':
    case '$TARGET': {
      const object =
        call.receiverNode ?? (node?.op === 'assign' && typeof node.target === 'object' ? node.target.object : undefined)
      // A getter, since finding the span reads the file.
      return receiver
        ? [
            {
              value: receiver,
              node: object,
              get span() {
                return objectSpan(run, start, end)
              },
            },
          ]
        : []
    }
    default:
      return optionNamed(call, part)
  }
}

/** As the language writes it. A list is in brackets, with `?` for an item that is not constant. */
function spellings(run: Run, {constants, taints, items, text}: Value): string[] {
  if (items) return [`[${items.map((item) => spellings(run, item)[0] ?? '?').join()}]`]
  const isPython = run.module.ir.language === 'python'
  const spelt = (constant: Constant): string =>
    isPython && typeof constant !== 'string'
      ? ({true: 'True', false: 'False', null: 'None'}[String(constant)] ?? String(constant))
      : String(constant)
  return taints.length > 0 || text ? [] : constants.map(spelt)
}

function namesOf(run: Run, {value, node}: Operand): string[] {
  return [
    ...value.names,
    ...value.references.flatMap((each) => classIn(each)?.libraryBases ?? NONE),
    `~${writtenWord(run, node)}`,
  ]
}

function wordsIn(run: Run, node: Node): string {
  let words = typeof node === 'object' && node.op === 'const' ? String(node.value) : writtenWord(run, node)
  nodesIn(node, (inner) => (words += ` ${wordsIn(run, inner)}`))
  return words
}

export function holds(run: Run, call: Invocation, check: Check): boolean {
  const {module} = run
  if ('at' in check) {
    return partsAt(run, call, check.at).some((operand) => {
      const {value, name, source} = check
      const constants = value ? spellings(run, operand.value) : NONE
      return (
        (!value || (constants.length > 0 && constants.every((constant) => value.test(constant)))) &&
        (!name || namesOf(run, operand).some((each) => name.test(each))) &&
        (!source ||
          source.test(
            operand.span
              ? module.text.slice(operand.span.start, operand.span.end)
              : (spellings(run, operand.value)[0] ?? ''),
          ))
      )
    })
  }
  if ('condition' in check)
    return run.conditions.slice(-MAX_CONDITIONS).some((test) => check.condition.test(wordsIn(run, test)))
  if ('file' in check) return module.mentions(check.file)
  if ('dependency' in check)
    return run.solver.project.imports.dependencies(module.path).some((name) => check.dependency.test(name))
  if ('decorator' in check) {
    const {decorators = NONE, owner = -1} = run.activation.definition ?? {}
    return [...decorators, ...(module.ir.classes[owner]?.decorators ?? NONE)].some(
      (node) =>
        typeof node === 'object' && node.op === 'call' && check.decorator.test(module.text.slice(node.at, node.end)),
    )
  }
  const {at, end} = call.node ?? {at: call.at, end: call.at}
  if ('before' in check) {
    const before = module.text.slice(Math.max(0, at - LINE_REACH), at)
    return check.before.test(before.slice(before.lastIndexOf('\n') + 1))
  }
  const {definition} = run.activation
  const scope = definition && definition.end > definition.at ? {start: definition.at, end: definition.end} : undefined
  return check.scope.test(codeAround(module.text, module.ir.language, {start: at, end}, scope))
}

export function meets(run: Run, call: Invocation, {when, unless}: Conditions): boolean {
  return (when?.every((check) => holds(run, call, check)) ?? true) && !unless?.some((check) => holds(run, call, check))
}

export function editFor(run: Run, call: Invocation, fix: Fix): TextEdit | undefined {
  const {text} = run.module
  for (const {span} of meets(run, call, fix) ? partsAt(run, call, fix.at) : NONE) {
    // Only the found text is replaced, so bytes around it that did not decode survive.
    const found = span && fix.find.exec(text.slice(span.start, span.end))
    if (!span || !found) continue
    const start = span.start + found.index
    const removesWord = fix.put === '' && found[0] === found.input && text[start - 1] === ' '
    return {start: removesWord ? start - 1 : start, end: start + found[0].length, text: fix.put}
  }
  return undefined
}

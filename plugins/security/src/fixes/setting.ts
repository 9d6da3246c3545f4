// The rules' own one-word edits, which turn a protection back on.
import type {Syntax} from '../flow/parse/syntax.ts'
import {decline, type Fixer, type FixRequest} from './fixer.ts'
import type {SourceFile} from './source-file.ts'

const REPAIRS: Readonly<Record<string, readonly [summary: string, caveat?: string]>> = {
  'CWE-79': ['Turn escaping on', 'Values that are meant as markup must now be marked so in the templates.'],
  'CWE-295': [
    'Verify TLS certificates',
    'A server whose certificate is self-signed or private now needs its authority configured.',
  ],
  'CWE-326': ['Use a strong key size or protocol version'],
  'CWE-489': ['Turn debug mode off'],
  'CWE-611': ['Stop resolving XML entities'],
  'CWE-614': ['Give cookies their flags', 'A Secure cookie is sent only over HTTPS.'],
}

/** Whatever has one of these in its name is there to switch a protection off. */
export const OPTING_OUT =
  /insecure|unsafe|un_?verified|untrusted|trust_?(all|any)|self_?signed|(skip|ignore|disable|no|without|allow|accept)[_-]?(tls|ssl|cert|verif|invalid|any)/i
/** A condition on one of these is a setting of the program. */
const SETTING =
  /secur|verif|valid(ate|ation)|unauthori[sz]ed|tls|ssl|cert|trust|strict|safe|legacy|compat|lenient|debug|dev(?!ice)|prod(?!uct)|local|test|env|mode\b|opt(ion)?s?\b|conf|setting|flag|arg[sv]|entit/i

const BRANCH =
  /^(if_(statement|expression)|elif_clause|(conditional|ternary)_expression|boolean_operator|binary_expression|list)$/
const ALTERNATIVE =
  /^(switch_(case|default|rule|block_statement_group)|(expression|default|type)_case|case_(clause|item)|match_arm|(except|catch)_clause)$/
const LEAVES = /^\W*(return|continue|break|throw|raise|exit)\b/m
const MAX_TEST = 400

const shortText = (node: Syntax | undefined): string => (node && node.end - node.start < MAX_TEST ? node.text : '')

function testOf(branch: Syntax): Syntax | undefined {
  if (!BRANCH.test(branch.kind) || (/binary|list/.test(branch.kind) && !/&&|\|\|/.test(branch.tokens.join())))
    return undefined
  return branch.field('condition') ?? branch.children[branch.kind === 'conditional_expression' ? 1 : 0]
}

const isSwitch = (test: string): boolean => SETTING.test(test) || OPTING_OUT.test(test)

/** Where the first statement of a block ends that leaves it for a setting's sake, so that the rest is optional. */
function guardEnds(): (block: Syntax) => number {
  const known = new Map<Syntax, number>()
  const isGuard = (each: Syntax): boolean =>
    isSwitch(shortText(testOf(each))) && LEAVES.test(each.children.slice(1).map(shortText).join('\n'))
  return (block) => known.get(block) ?? known.set(block, block.children.find(isGuard)?.end ?? Infinity).get(block) ?? 0
}

/** The names of what a node is inside: functions, classes, variables and keys. */
export function namesAround(file: SourceFile, node: Syntax): string {
  let names = ''
  for (let at = file.parentOf(node); at; at = file.parentOf(at)) {
    const name = at.field('name') ?? at.field('key') ?? at.field('pattern') ?? at.field('left')
    if (name && name.end <= node.start && !at.kind.includes('binary')) names += ` ${shortText(name)}`
  }
  return names
}

function isOptional({file, span}: FixRequest): boolean {
  const node = file.nodeAt(span)
  for (let inner = node, at = file.parentOf(node); at; inner = at, at = file.parentOf(at)) {
    const test = testOf(at)
    if (ALTERNATIVE.test(at.kind) || (test && test !== inner && isSwitch(shortText(test)))) return true
    if (file.once(guardEnds)(at) <= inner.start) return true
  }
  return OPTING_OUT.test(namesAround(file, node))
}

export const fixSetting: Fixer = (request) => {
  const {finding, file, edit} = request
  if (isOptional(request))
    decline('This is an option or a fallback that the program offers, and turning it around would break that.')
  const [summary = `Fix: ${finding.message}`, caveat] = REPAIRS[finding.cwe ?? ''] ?? []
  return edit && {summary, caveat, edits: [file.replace(edit, edit.text)]}
}

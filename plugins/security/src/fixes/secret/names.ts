// What to call the variable that holds a secret.
import {posix} from 'node:path'
import {findSecrets} from '@terminal221b/kit/secrets'
import type {Syntax} from '../../flow/parse/syntax.ts'
import type {SourceFile} from '../source-file.ts'
import {expressionOf, isLiteral, type Placed} from './literals.ts'

const VARIABLE = String.raw`([A-Z][A-Z\d_]{1,60})`
/** A look-up as Node, Python and Java write it. */
const LOOK_UP = new RegExp(
  String.raw`^(?:process\.env|(?:os\.)?(?:environ(?:\.get)?|getenv)|System\.getenv(?:\(\)\.getOrDefault)?)(?:\.|[[(]\s*["'])${VARIABLE}\b`,
)
const SAYS_SECRET = /KEY|TOKEN|SECRET|PASS|PWD|PW$|PSK|SALT|PEPPER|CREDENTIAL|PHRASE|MNEMONIC|WEBHOOK|JWT|PEM|DSN/
const FILLER =
  /^(?:SET|WITH|GET|NEW|DEFAULT|SELF|THIS|MODULE|EXPORTS|CONFIG|CONF|CFG|OPTIONS|OPTS|SETTINGS|REQ|HEADERS|TO|FOR|OF|.)$/
const NAMELESS_FILE = /^(?:INDEX|MAIN|INIT|UTILS?|CONSTANTS|)$/
const GENERIC: Readonly<Record<string, string>> = {
  'generic-password': 'PASSWORD',
  'generic-url-password': 'PASSWORD',
  'generic-authorization': 'AUTH_TOKEN',
  'generic-jwt': 'AUTH_TOKEN',
  'generic-secret': 'SECRET',
  'generic-argument': 'SECRET',
  'generic-connection-string': 'PASSWORD',
  'generic-stored-credential': 'SECRET',
}
/** A setter, a client's class, or a driver's way to connect. Any other function says nothing of its argument. */
const TELLING_CALLEE = /\b(?:[Ss]et|[Ww]ith)[A-Z_]\w*$|(?<=new )\w+$|\b\w+(?=\.(?:[Cc]onnect|create|New)\w*$)/
const MAX_LABELS = 3
const MAX_LABEL_LENGTH = 60

const unquoted = ({text}: Syntax): string => text.replace(/^\w?["'`]|["'`]$/g, '')

/** The variable of a look-up that falls back on the secret, and that look-up if it is one that we know. */
export function fallbackOf(placed: Placed): {name: string; whole?: Syntax} | undefined {
  const {file} = placed
  const own = expressionOf(placed)
  const near = file.parentOf(own)
  const parent = near?.kind === 'keyword_argument' ? file.parentOf(near) : near
  const [first] = parent?.children ?? []
  if (!parent || !first || first.end > own.start) return undefined
  if (/^(?:\|\||\?\?|or|=)$/.test(parent.tokens[0] ?? '')) {
    const [lookUp = '', name] = LOOK_UP.exec(first.text) ?? []
    const isAlone = parent.tokens[0] !== '=' && /^["']?[\])]?$/.test(first.text.slice(lookUp.length))
    return name ? {name, whole: isAlone ? parent : undefined} : undefined
  }
  const call = /^argument/.test(parent.kind) ? file.parentOf(parent) : undefined
  const isGetter = call && /env|config(?:\.get\w*)?$/i.test(file.text.slice(call.start, parent.start))
  const name = isLiteral(first) ? unquoted(first) : ''
  if (!isGetter || !new RegExp(`^${VARIABLE}$`).test(name) || findSecrets(name).length > 0) return undefined
  return {name, whole: LOOK_UP.exec(call.text)?.[1] === name ? call : undefined}
}

/** What a node calls the value in it: a variable, a key, a parameter or a setter. */
function labelOf(parent: Syntax, child: Syntax, file: SourceFile): string | undefined {
  const [first] = parent.children
  if (/^argument/.test(parent.kind)) {
    const call = file.parentOf(parent)
    if (first && first !== child && isLiteral(first)) return unquoted(first)
    const callee = file.text.slice(Math.max(call?.start ?? 0, parent.start - MAX_LABEL_LENGTH), parent.start)
    return TELLING_CALLEE.exec(callee)?.[0]
  }
  if (parent.kind === 'keyed_element') return first && first !== child ? unquoted(first) : undefined
  if (/^binary_/.test(parent.kind) && !/^[=!]==?$/.test(parent.tokens[0] ?? '')) return undefined
  if (/^(?:function|method|class)_/.test(parent.kind)) return undefined
  const label = ['name', 'key', 'left'].map((role) => parent.field(role)).find(Boolean)
  return label && label !== child ? unquoted(label.field('subscript') ?? label.field('index') ?? label) : undefined
}

function wordsOf(label: string): string[] {
  if (label.length > MAX_LABEL_LENGTH || findSecrets(label).length > 0) return []
  const spaced = label.replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$3 $2').toUpperCase()
  return (spaced.match(/[A-Z][A-Z\d]*/g) ?? []).filter((word) => !FILLER.test(word))
}

/** The words of each name that the secret is given, nearest first. */
function labelsOf(placed: Placed): string[][] {
  const {file, first, span} = placed
  const before = file.text.slice(Math.max(first.content.start, span.start - MAX_LABEL_LENGTH), span.start)
  const labels = /:\/\/[^/]*$/.test(before) ? [] : [/([\w-]+)\\?["']?\s*[=:]\s*\\?["']?$/.exec(before)?.[1]]
  for (let node = expressionOf(placed), parent; (parent = file.parentOf(node)); node = parent) {
    labels.push(labelOf(parent, node, file))
    if (/statement$|declaration$|^block$/.test(parent.kind)) break
  }
  const scheme = /([a-z]+)(?:\+\w+)?:\/\/[^/]*$/.exec(before)?.[1]
  return [...labels, scheme?.replace(/^https?$/, '')]
    .map((label) =>
      wordsOf(label ?? '').filter((word) => !/^(?:URL|URI|CONNECTION|STRING)$/.test(word) || placed.isWhole),
    )
    .filter((words) => words.length > 0)
    .slice(0, MAX_LABELS)
}

/** The code's own name for it where that says enough. A word alone, such as `PWD`, would clash with other programs'. */
export function nameFor(placed: Placed, rule: string): string {
  const labels = labelsOf(placed)
  const isInUrl = rule === 'generic-url-password'
  const at = isInUrl ? -1 : labels.slice(0, 2).findIndex((words) => SAYS_SECRET.test(words.join('')))
  const byRule = (GENERIC[rule] ?? rule.toUpperCase()).split(/[-_]/)
  const own = labels[at]?.slice(-4) ?? byRule
  const stem = wordsOf(posix.basename(placed.file.path).replace(/\..*/, '')).join('_')
  const vendor = rule in GENERIC || rule === 'private-key' ? undefined : byRule.slice(0, 1)
  const owner = vendor ?? labels[at + 1]?.slice(0, 2) ?? [NAMELESS_FILE.test(stem) ? 'APP' : stem]
  const isBare = own.length === 1 || (vendor && /^(?:API|ACCESS|AUTH|SECRET)_(?:KEY|TOKEN)$/.test(own.join('_')))
  const name = [...new Set(isBare ? [...owner, ...own] : own)].join('_')
  // A weak password may be the very word that names it.
  const letters = (text: string): string => text.toUpperCase().replace(/[^A-Z\d]/g, '')
  return letters(name).includes(letters(placed.value)) ? 'APP_CREDENTIAL' : name
}

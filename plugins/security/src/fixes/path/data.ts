// Which pieces of a path are the data, and which are the program's own.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {callOf} from '../calls.ts'
import type {FixRequest} from '../fixer.ts'
import {definitionsAhead} from '../origins/definitions.ts'
import {nodesUnder, type SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'

const MAX_DEPTH = 4
const SETTING =
  /^([A-Z][A-Z\d_]+|__\w+|this|self|cls|process|os|settings|(current_)?app|c(on)?fi?g|conf|opt(ion)?s|import)\b|\.[A-Z][A-Z\d_]+$/
const REPEATABLE =
  /^(get\w*|join(path)?|resolve|normalize|(dir|base)name|(abs|real|norm)path|absolute|expanduser|cwd|home|(tmp|home|temp)dir|str|String|to[A-Z]\w+|Path|File|of|Dir|Clean|FromSlash|fileURLToPath|URL)$/i

const variablesIn = (node: Syntax): Syntax[] =>
  [...nodesUnder(node)].filter(
    ({kind, role}) => kind === 'identifier' && !/^(attribute|field|name|function)$/.test(role ?? ''),
  )

/** The finding's own trace goes through it, or through what it was made from. */
export function isOnTrace({facts}: FixRequest, file: SourceFile, node: Syntax): boolean {
  const steps =
    facts?.steps.filter(({path, note}) => path === file.path && /^(source|parameter|passed)$/.test(note)) ?? []
  const seen = new Set<Syntax>()
  const passes = (each: Syntax, depth: number): boolean =>
    steps.some(({at}) => each.start <= at && at < each.end) ||
    (depth < MAX_DEPTH &&
      variablesIn(each)
        .flatMap((use) => definitionsAhead(file, use))
        .some(({name, node: item, value}) => {
          if (seen.has(name)) return false
          seen.add(name)
          return value ? passes(value, depth + 1) : steps.some(({at}) => item.start <= at && at < item.end)
        }))
  return passes(node, 0)
}

/** A constant, or what reads as a setting. */
export function isSetting(file: SourceFile, node: Syntax): boolean {
  const made = valueOf(file, node)
  return (
    SETTING.test(node.text) ||
    variablesIn(made).every(
      (use) => SETTING.test(use.text) || (/^(path|filepath)$/.test(use.text) && use.role !== undefined),
    )
  )
}

/** It is a bare name, or was resolved from the root. */
export function isConfined(file: SourceFile, node: Syntax): boolean {
  const call = callOf(valueOf(file, node))
  const isRooted =
    /^(join|normalize|Join|Clean)$/.test(call?.name.text ?? '') && /^["']\/["']/.test(call?.args[0]?.text ?? '')
  return (
    (isRooted && file.language !== 'python') ||
    /^(basename|extname|secure_filename|Base|Ext)$/.test(call?.name.text ?? '')
  )
}

/** It gives the same when it is written twice. */
export function isRepeatable(node: Syntax): boolean {
  return [...nodesUnder(node)].every((each) => {
    const name = callOf(each)?.name.text.replace(/^.*\./, '')
    return (
      !/await|yield|update|assignment|named_expression/.test(each.kind) && (name === undefined || REPEATABLE.test(name))
    )
  })
}

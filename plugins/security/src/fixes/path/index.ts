import type {Language} from '../../code/languages.ts'
import type {Syntax} from '../../flow/parse/syntax.ts'
import {callAt, callOf, scopeOf} from '../calls.ts'
import {asArgument} from '../concatenation.ts'
import {decline, type Fixer, type FixRequest} from '../fixer.ts'
import {distinct} from '../helper-imports.ts'
import type {Provided} from '../languages/dialect.ts'
import {Functions} from '../origins/functions.ts'
import {Alternatives} from '../origins/alternatives.ts'
import {type Edit, nodesUnder} from '../source-file.ts'
import {isOnTrace} from './data.ts'
import {guardOf} from './guard.ts'
import {insideCheck, insideKeeper} from './helpers.ts'
import {type Join, JoinFinder, NO_FOLDER} from './joins.ts'
import {pathsGivenTo} from './operands.ts'
import {throughSender} from './senders.ts'

const NEEDS: Partial<Record<Language, string>> = {go: ' It needs Go 1.20.'}
const OWN_CHECK = /^_?(check|validate|verify|ensure|assert)\w*(traversal|slip|inside|within|escape|safe)/i

/** The program refuses bad paths in its own way, on which its callers rely, and a check ahead of that would replace it. */
function hasOwnCheck({file, node}: Join): boolean {
  const parent = file.parentOf(node)
  const variable = (parent?.field('name') ?? parent?.field('left'))?.text
  return [...nodesUnder(scopeOf(file, node))].some((each) => {
    const call = callOf(each)
    return call && OWN_CHECK.test(call.name.text) && call.args.some((arg) => arg === node || arg.text === variable)
  })
}

function wrapped({file, node, folder}: Join, {name, edits}: Provided): Edit[] {
  if (file.language === 'go') return [...edits, file.replace(node, `${name}(${folder}, ${asArgument(file, node)})`)]
  const parent = file.parentOf(node)
  // The parentheses of `(folder / name).read_text()` serve for the call.
  return file.language === 'python' && parent?.kind === 'parenthesized_expression' && parent.role === 'object'
    ? [...edits, file.replace({start: parent.start, end: node.start}, `${name}(${folder}, `)]
    : [...edits, ...file.wrap(node, `${name}(${folder}, `, ')')]
}

/** `words` say what becomes of a path that leaves the folder. */
function confined(join: Join): {edits: Edit[]; words: string} {
  if (join.file.language === 'python' || join.file.language === 'java') {
    const check = insideCheck(join.file)
    return {edits: wrapped(join, check), words: check.refusal}
  }
  return (
    guardOf(join) ?? {
      edits: wrapped(join, insideKeeper(join.file)),
      words: 'loses the part that leaves, since the code here has no way to refuse it',
    }
  )
}

/** Where the path was kept in an object or handed to a callback, only the trace knows its join. */
async function joinsOnTrace(request: FixRequest, finder: JoinFinder): Promise<Join[]> {
  for (const {path, at, end} of request.facts?.steps.filter(({note}) => note === 'joined').reverse() ?? []) {
    const file = await request.open(path)
    let node: Syntax | undefined = file?.nodeAt({start: at, end: end ?? at + 1})
    const isText = ({kind}: Syntax): boolean => /^(binary_|template_string|(concatenated_)?string$)/.test(kind)
    if (file && node && end === undefined) {
      node = file.closest(node, (each) => isText(each) && each.start <= at)
      for (let outer = node; outer && isText(outer); outer = file.parentOf(outer)) node = outer
    }
    const joins = file && node ? finder.joinsOf({file, node}) : []
    if (joins.length > 0) return joins
  }
  return []
}

async function joinsFor(request: FixRequest, paths: readonly Syntax[]): Promise<Join[]> {
  const {file, facts, finding} = request
  const reaching = facts?.reaching.filter(({strength}) => strength === 'remote' || strength === 'archive') ?? []
  if (reaching.some(({before}) => /^\/*$/.test(before))) decline(NO_FOLDER)
  const alternatives = new Alternatives(await Functions.of(request))
  const finder = new JoinFinder(request, alternatives)
  const found = paths.map((node) => finder.joinsOf({file, node}))
  const isTraced = (join: Join): boolean => join.data.some((node) => isOnTrace(request, join.file, node))
  const traced = found.filter((joins) => joins.some(isTraced))
  const joins = (traced.length > 0 && reaching.length === 1 ? traced : found).flat()
  if (traced.length === 0 && (finder.hasLooseEnds || joins.length === 0))
    joins.push(...(await joinsOnTrace(request, finder)))
  if (joins.length === 0) decline('The fix cannot see where the data is joined to a folder. Confine the path there.')
  const kinds = Math.max(new Set(reaching.map(({before}) => before)).size, finding.traceCount ?? 1)
  // Callers do not matter to a function that does the joining itself.
  const isHandedOn = joins.some((join) => !alternatives.entered.has(scopeOf(join.file, join.node)))
  const isOpen = (): boolean => finder.hasLooseEnds || (isHandedOn && alternatives.hasCallersElsewhere(request))
  if (kinds > joins.flatMap(({data}) => data).length && isOpen())
    decline('The path comes here in several ways, and the fix cannot see where each is joined to its folder.')
  return joins
}

export const fixPath: Fixer = async (request) => {
  const {file, span, finding, strength} = request
  const call = callAt(file, span)
  if (!call) return undefined
  if (/^(require|import)$/.test(call.name.text))
    decline('The path names a module to load. Choose it from a list of allowed ones.')
  const isAtJoin = finding.rule === 'go-zip-slip' && request.facts?.steps.at(-1)?.at !== call.node.start
  const joins = await joinsFor(request, isAtJoin ? [call.node] : pathsGivenTo(file, call))
  if (joins.some(hasOwnCheck))
    decline('The code gives the path to a check of its own. Make sure that this one keeps it inside its folder.')
  const sent = joins.length === 1 ? throughSender(call, joins[0] as Join) : undefined
  if (sent) return sent
  const all = joins.map(confined)
  const outcomes = [...new Set(all.map(({words}) => words))].join(', or ')
  return {
    summary:
      strength === 'archive' ? "Keep the archive's members inside their folder" : 'Keep the path inside its folder',
    caveat: `A path that leaves the folder ${outcomes}. Links in the folder are still followed.${NEEDS[file.language] ?? ''}`,
    edits: distinct(all.flatMap(({edits}) => edits)),
  }
}

// Finds where data is joined to a folder, on each way to a sink.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf} from '../calls.ts'
import {concatenation, piecesOfText} from '../concatenation.ts'
import {decline, type FixRequest} from '../fixer.ts'
import type {Place} from '../origins/functions.ts'
import type {Alternatives} from '../origins/alternatives.ts'
import {type Hole, type Piece, piecesOf} from '../pieces.ts'
import type {SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'
import {isConfined, isOnTrace, isRepeatable, isSetting} from './data.ts'

export interface Join extends Place {
  /** Code for the folder that the path must stay in. */
  readonly folder: string
  /** The pieces that may be data. */
  readonly data: readonly Syntax[]
  /** If it is a call that joins: its last argument, when the folder is all the others. */
  readonly name?: Syntax
}

/** A join of whole names. `upTo` writes the same join of only the first few. */
interface Names {
  readonly items: readonly Syntax[]
  upTo(count: number): string
}

const MAX_STEPS = 400
const JOINS =
  /(^|\.)((\w*path|pth|posix|win32|osp)\.(join|resolve)|Paths\.get|Path\.of|FileUtils\.getFile|FilenameUtils\.concat|getPath)$|^(join|resolve|pjoin|new ([\w.]+\.)?File|(pathlib\.)?(Pure)?(Posix)?Path)$/i
/** These give the same path in another form, or its folder. */
const KEEPS = /^(normalize|(abs|real|norm)path(Sync)?|dirname|str|String|fspath|Clean|Abs|Dir|(From|To)Slash)$/
const METHOD_KEEPS =
  /^(resolve|absolute|as_posix|normalize|toString|to(File|Path|Uri|URI|AbsolutePath|RealPath)|get((Absolute|Canonical|Parent)(Path|File)?|Path))$/
const FOLDER = /(dir(name|ectory)?|folder|root|base(path)?|cwd|home|public|static|www|dest(ination)?)\W*$/i
const REWRITES = /^(decode|unquote|(Path|Query)?Unescape|replace|sub$|expandvars)/i
const SEPARATOR = /\.(sep|separator(Char)?|(Path)?Separator\)?)$/

function namesOf(file: SourceFile, node: Syntax): Names | undefined {
  const listed = (items: readonly Syntax[]): string => items.map(({text}) => text).join(', ')
  if (node.kind === 'binary_operator' && node.tokens[0] === '/') {
    const left = node.field('left') as Syntax
    const earlier = left.kind === node.kind ? namesOf(file, left)?.items : undefined
    const items = [...(earlier ?? [left]), node.field('right') as Syntax]
    return {
      items,
      upTo: (count) =>
        items
          .slice(0, count)
          .map(({text}) => text)
          .join(' / '),
    }
  }
  const call = callOf(node)
  if (!call || call.args.length === 0) return undefined
  const {name, receiver, args, list} = call
  const callee = file.text
    .slice(node.start, list.start)
    .replace(/\s*\.\s*/g, '.')
    .trim()
  const isMethod = name.text === (file.language === 'java' ? 'resolve' : 'joinpath')
  if (receiver && isMethod)
    return {items: [receiver, ...args], upTo: (count) => `${callee}(${listed(args.slice(0, count - 1))})`}
  const isJoin = JOINS.test(callee.replace(/^require\(.(node:)?path.\)/, 'path'))
  return isJoin ? {items: args, upTo: (count) => `${callee}(${listed(args.slice(0, count))})`} : undefined
}

function unwrapped(node: Syntax): Syntax | undefined {
  if (node.kind === 'attribute' && node.field('attribute')?.text === 'parent') return node.field('object')
  const {name, receiver, args = []} = callOf(node) ?? {}
  if (args.length === 0) return METHOD_KEEPS.test(name?.text ?? '') ? receiver : undefined
  return KEEPS.test(name?.text ?? '') ? args[0] : undefined
}

export class JoinFinder {
  readonly #request: FixRequest
  readonly #alternatives: Alternatives
  /** Data reaches the sink after just one text, so it is in one place of the path. */
  readonly #isInOnePlace: boolean
  readonly #visited = new Set<Syntax>()
  /** Some way ended in a value of which nothing is known. */
  hasLooseEnds = false

  constructor(request: FixRequest, alternatives: Alternatives) {
    this.#request = request
    this.#alternatives = alternatives
    this.#isInOnePlace = new Set(request.facts?.reaching.map(({before}) => before)).size === 1
  }

  joinsOf({file, node: outer}: Place, isBase = false): Join[] {
    const node = bare(outer)
    if (this.#visited.has(node)) return []
    if (this.#visited.add(node).size > MAX_STEPS) decline('The path is built in too many ways to follow.')
    const names = namesOf(file, node)
    if (names) return this.#ofNames(file, node, names, isBase)
    const pieces = piecesOfText(file, node)
    if (pieces.length > 1 || pieces[0]?.literal) return this.#ofText(file, node, pieces, isBase)
    const inner = unwrapped(node)
    if (inner) return this.joinsOf({file, node: inner}, isBase)
    if (REWRITES.test(callOf(node)?.name.text ?? '') && !isBase && isOnTrace(this.#request, file, node))
      decline(
        'The path is decoded or rewritten after it is joined, which would undo a check. Do that to the name first.',
      )
    const alternatives = this.#alternatives.of({file, node}, true)
    this.hasLooseEnds ||= alternatives.length === 0 && !isBase
    return alternatives.flatMap(([first, ...added]) => {
      if (added.some((each) => isOnTrace(this.#request, each.file, each.node)))
        decline('The data is added to the path in a later step. Join it to its folder in one expression.')
      return first ? this.joinsOf(first, isBase) : []
    })
  }

  /** The pieces, after the first, that are data. In a base, only what is known to be counts, unless there is more. */
  #dataAmong(file: SourceFile, first: Syntax | undefined, pieces: readonly Syntax[], isBase: boolean): Syntax[] {
    const others = pieces.filter((each) => !isConfined(file, each))
    const traced = others.filter((each) => isOnTrace(this.#request, file, each))
    const isElsewhere = isBase || (first !== undefined && isOnTrace(this.#request, file, first))
    if (this.#isInOnePlace && (traced.length > 0 || isElsewhere)) return traced
    return others.filter((each) => traced.includes(each) || !isSetting(file, each))
  }

  #ofNames(file: SourceFile, node: Syntax, {items, upTo}: Names, isBase: boolean): Join[] {
    const [first, ...others] = items as [Syntax, ...Syntax[]]
    const data = this.#dataAmong(file, first, others, isBase)
    const inBase = this.joinsOf({file, node: first}, isBase || data.length > 0)
    if (!data[0]) return inBase
    // In `join(root, 'images/' + name)` the folder is the inner one.
    const made = valueOf(file, data[0])
    const [start] = piecesOf(file, made)
    if (data.length === 1 && start?.kind === 'text' && /\w[/\\]/.test(start.value))
      return [...inBase, ...this.joinsOf({file, node: made})]
    const count = items.indexOf(data[0])
    this.#refuseUnrepeatable(items.slice(0, count))
    const name = count === items.length - 1 && !/splat|spread/.test(data[0].kind) ? data[0] : undefined
    return [...inBase, {file, node, folder: count === 1 ? first.text : upTo(count), data, name}]
  }

  #ofText(file: SourceFile, node: Syntax, pieces: readonly Piece[], isBase: boolean): Join[] {
    const first = pieces[0]?.kind === 'hole' ? pieces[0].value : undefined
    const holes = pieces
      .slice(1)
      .filter((piece): piece is Hole => piece.kind === 'hole' && !SEPARATOR.test(piece.value.text))
    const data = this.#dataAmong(
      file,
      first,
      holes.map(({value}) => value),
      isBase,
    )
    const inBase = first ? this.joinsOf({file, node: first}, isBase || data.length > 0) : []
    const ahead = pieces.slice(
      0,
      pieces.findIndex((piece) => piece.kind === 'hole' && piece.value === data[0]),
    )
    if (!data[0]) return inBase
    this.#refuseUnrepeatable(ahead.flatMap((piece) => (piece.kind === 'hole' ? piece.value : [])))
    return [...inBase, {file, node, folder: this.#folderOf(file, ahead), data}]
  }

  /** The text ahead of the data, up to its last separator. */
  #folderOf(file: SourceFile, ahead: readonly Piece[]): string {
    const parts = ahead.map((piece) => (piece.kind === 'text' ? piece.value : piece))
    const isSeparated = (part: string | Hole): boolean =>
      typeof part === 'string' ? /[/\\]/.test(part) : SEPARATOR.test(part.value.text)
    const end = parts.findLastIndex(isSeparated)
    const last = parts[end]
    const cut = [...parts.slice(0, Math.max(0, end)), typeof last === 'string' ? last.replace(/[/\\][^/\\]*$/, '') : '']
    const folder = (this.#endsFolder(file, parts.at(-1)) ? parts : cut).filter((part) => part !== '')
    const [start, another] = folder
    if (start === undefined || (typeof start === 'string' && /^\w\w+:/.test(start))) decline(NO_FOLDER)
    return typeof start === 'object' && !another && file.language !== 'go'
      ? start.value.text
      : concatenation(file, folder)
  }

  /** Whether what stands just ahead of the data is a folder with no separator in sight, and not the start of a name. */
  #endsFolder(file: SourceFile, part: string | Hole | undefined): boolean {
    // The separator is in a variable, or starts the data as it does a URL's path.
    const isSeparated = this.#request.facts?.reaching.every(({before}) => /[/\\]$/.test(before)) ?? false
    if (typeof part !== 'object') return part === '.' || (isSeparated && /\w$/.test(part ?? ''))
    const last = piecesOf(file, valueOf(file, part.value)).at(-1)
    if (SEPARATOR.test(part.value.text) || (last?.kind === 'text' && /[^.][-_.]$/.test(last.value))) return false
    return isSeparated || FOLDER.test(part.value.text)
  }

  #refuseUnrepeatable(nodes: readonly Syntax[]): void {
    if (!nodes.every(isRepeatable))
      decline('The folder comes from a call that may not be made twice. Put it in a variable first.')
  }
}

export const NO_FOLDER =
  'The code names no folder that the path should stay in. Join the data to one, or choose the path from a list.'

// How the project's own code uses a package. What other packages do with it is not looked at.
import type {Usage} from '@terminal221b/contracts/records/finding'
import {isTestPath} from '@terminal221b/kit/findings'
import {type FileType, languageOf, typeOfPath} from '../../code/languages.ts'
import {MAX_SOURCE_BYTES, pacer} from '../../code/source-files.ts'
import type {AffectedCode} from '../advisories.ts'
import type {ProjectFiles} from '../project-files.ts'
import {type Import, importsIn} from './imports.ts'
import type {ModuleNames} from './module-names.ts'
import {type Reference, referencesIn} from './references.ts'

/** One advisory's package, and the answer so far. */
export interface UsageQuery {
  readonly names: ModuleNames
  readonly affects: AffectedCode
  best?: Usage
  /** A file that may import it could not be read. */
  hasGap?: boolean
}

const INSTALLED = /(^|\/)(vendor|node_modules|bower_components|site-packages|\.yarn)\/|[.-]min\.js$/
const WEAKEST_FIRST: readonly Usage['status'][] = ['imported', 'not-called', 'possibly-called', 'called']

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length

/** A call in a test says more than an import anywhere, and less than a call that may be made in earnest. */
function strengthOf({status, testsOnly}: Usage): number {
  const rank = WEAKEST_FIRST.indexOf(status)
  return (status.endsWith('called') && status !== 'not-called' ? 100 : 0) + (testsOnly ? 0 : 10) + rank
}

/** Rust and Python export a name again further up, so only its package and its last parts must agree. */
function isSameFunction(name: string, affected: string, {language, owns}: ModuleNames): boolean {
  if (language === 'go') return name === affected
  const parts = affected.split(/::|\./)
  const tail = parts.slice(parts.length > 2 && /^[A-Z]/.test(parts.at(-2) ?? '') ? -2 : -1).join('.')
  return (
    owns(name.replace(/\..*/, language === 'javascript' ? '' : '$&')) && name.replaceAll('/', '.').endsWith(`.${tail}`)
  )
}

function callIn(references: readonly Reference[], {names, affects}: UsageQuery): (Usage & {at: number}) | undefined {
  const {functions = []} = affects
  for (const {names: meant, at} of references) {
    const symbol = functions.find((each) => meant.some((name) => isSameFunction(name, each, names)))
    if (symbol) return {status: 'called', symbol, at}
  }
  for (const {names: meant, method, at} of references) {
    // Of an unknown receiver, or of a type of the package that may embed or implement the one that is named.
    if (!method || !(meant.length === 0 || meant.some((name) => names.words.some((word) => name.startsWith(word)))))
      continue
    const symbol = functions.find((each) => /(?:\.|::)[A-Z]\w*(?:\.|::)(\w+)$/.exec(each)?.[1] === method)
    if (symbol) return {status: 'possibly-called', symbol, at}
  }
  return undefined
}

function importOf(imports: readonly Import[], {names, affects: {packages = []}}: UsageQuery): Import | undefined {
  return imports.find(({module}) => (packages.length > 0 ? packages.includes(module) : names.owns(module)))
}

async function referencesOf(
  path: string,
  type: FileType,
  text: string,
  imports: Import[],
): Promise<Reference[] | undefined> {
  const {module} = await (await import('../../flow/lower/index.ts')).lowerFile(path, type, text)
  return module && referencesIn(module, imports)
}

async function askOfFile(questions: readonly UsageQuery[], path: string, type: FileType, text?: string): Promise<void> {
  const lower = text?.toLowerCase()
  const mentioned = questions.filter(({names}) =>
    names.words.some((word) => lower?.includes(word.toLowerCase()) ?? true),
  )
  if (mentioned.length === 0) return
  const imports = text !== undefined && text.length <= MAX_SOURCE_BYTES ? await importsIn(type, text) : undefined
  if (text === undefined || !imports) return mentioned.forEach((question) => (question.hasGap = true))

  // Rust keeps a file's tests at its end.
  const testsFrom = isTestPath(path) ? 0 : type === 'rust' ? text.search(/#\[cfg\(test\)\]\s*mod \w+\s*\{/) : -1
  let references: Promise<Reference[] | undefined> | undefined
  for (const question of mentioned) {
    const imported = importOf(imports, question)
    if (!imported) continue
    const known = question.affects.functions?.length && (await (references ??= referencesOf(path, type, text, imports)))
    if (known === undefined && question.affects.functions?.length) question.hasGap = true
    const {at, ...found} = (known && callIn(known, question)) || {
      status: known ? ('not-called' as const) : ('imported' as const),
      at: imported.at,
    }
    const usage = {...found, path, ...(testsFrom >= 0 && at >= testsFrom && {testsOnly: true})}
    if (!question.best || strengthOf(usage) > strengthOf(question.best))
      question.best = {...usage, line: lineAt(text, at)}
  }
}

/** Reads each file once, and parses only those that mention a package. */
export async function ask(
  questions: readonly UsageQuery[],
  paths: readonly string[],
  project: ProjectFiles,
  signal: AbortSignal,
): Promise<void> {
  const pause = pacer(signal)
  for (const path of paths) {
    const type = typeOfPath(path)
    if (!type || INSTALLED.test(path)) continue
    const own = questions.filter(({names}) => names.language === languageOf(type))
    if (own.length > 0) await askOfFile(own, path, type, project.read(path))
    await pause()
  }
}

/** Says that something is absent only if every file was read. */
export function answerTo({names, affects, best, hasGap}: UsageQuery, project: ProjectFiles): Usage | undefined {
  const isSure = project.isWhole && !hasGap
  if (best && isSure) return best
  if (best) return {...best, testsOnly: undefined, status: best.status === 'not-called' ? 'imported' : best.status}
  const sought = affects.packages?.length ? affects.packages : names.sought
  return isSure && sought ? {status: 'not-imported', ...(sought.length > 0 && {modules: [...sought]})} : undefined
}

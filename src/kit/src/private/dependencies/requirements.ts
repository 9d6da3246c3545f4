// Python's requirements, in pip's files and in pyproject.toml.
import {tomlStrings} from './toml.ts'
import {compareVersions} from './versions.ts'

export interface Requirement {
  readonly name: string
  /** With its extras, clauses and markers, and without options or comments. */
  readonly text: string
  /** Its pin, or else its lower bound. */
  readonly floor?: {readonly operator: string; readonly version: string; readonly start: number}
  /** Where it starts and ends in the file, hashes included. */
  readonly start: number
  readonly end: number
}

export interface RequirementsFile {
  readonly requirements: Requirement[]
  /** The other lines: options, paths and addresses. */
  readonly others: string[]
}

const NAMED = /^([a-z\d][\w.-]*)\s*(\[[^\]]*\])?\s*(?=$|[;(<>=!~])/i
const FLOOR = /(===?|~=|>=)\s*([\w.!+-]+?)(?=\.\*|[^\w.!+-]|$)/dg

function requirementAt(source: string, start: number): Requirement | undefined {
  const text = source.replace(/\s--?[a-z].*/s, '').trimEnd()
  const name = NAMED.exec(text)?.[1]
  if (!name || /\.(whl|zip|tar|tgz|gz|bz2|xz)$/.test(name)) return undefined
  const floors = [...(text.split(';')[0] ?? '').matchAll(FLOOR)]
  const [clause] = floors.sort(
    (a, b) => compareVersions(b[2] ?? '', a[2] ?? '') || Number(b[1] === '==') - Number(a[1] === '=='),
  )
  const [, operator, version] = clause ?? []
  const floor = operator && version ? {operator, version, start: start + (clause?.indices?.[2]?.[0] ?? 0)} : undefined
  return {name, text, floor, start, end: start + source.length}
}

const blank = (text: string): string => ' '.repeat(text.length)

function inPipFile(text: string): RequirementsFile {
  // Blanks keep every offset true.
  const joined = text.replace(/(?<=^|\s)#.*/gm, blank).replace(/\\\r?\n/g, blank)
  const file: RequirementsFile = {requirements: [], others: []}
  for (const {0: line, index} of joined.matchAll(/\S.*/g)) {
    const requirement = requirementAt(line.trimEnd(), index)
    if (requirement) file.requirements.push(requirement)
    else file.others.push(line.trimEnd())
  }
  return file
}

const LISTS = /^(project\.dependencies|(project\.optional-dependencies|dependency-groups)\.[^.]+)$/

function inPyproject(text: string): RequirementsFile {
  const listed = tomlStrings(text).filter(({path}) => LISTS.test(path.join('.')))
  const requirements = listed.flatMap(({value, start}) => requirementAt(value, start) ?? [])
  return {requirements: requirements.map((each) => ({...each, text: each.text.replaceAll('\\"', '"')})), others: []}
}

export function requirementsIn(path: string, text: string): RequirementsFile {
  return path.endsWith('.toml') ? inPyproject(text) : inPipFile(text)
}

export function isPinned({floor, text}: Requirement): boolean {
  return floor !== undefined && floor.operator.startsWith('==') && !text.includes(`${floor.version}.*`)
}

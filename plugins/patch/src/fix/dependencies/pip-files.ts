// Reads and edits requirements files.
import {posix} from 'node:path'
import {
  canonicalName,
  compareVersions,
  isPinned,
  type Requirement,
  requirementsIn,
} from '@terminal221b/kit/dependencies'
import type {Release} from './pip-index.ts'
import type {ProjectCopy} from './project-copy.ts'

/** A file and those that it includes, less the paths and addresses that pip would have to build. */
export interface Flattened {
  readonly requirements: Requirement[]
  readonly constraints: Requirement[]
  readonly indexOptions: string[]
}

const OPTION = /^(-[a-z]|--[a-z-]+)[\s=]*(\S*)$/
const INDEX_OPTION = /^(-[if]|--((extra-)?index-url|find-links|trusted-host|no-index|pre))$/
const HASHES = /--hash[=\s]+\S+(?:[\s\\]+--hash[=\s]+\S+)*/

export const pythonName = (name: string): string => canonicalName('PyPI', name)

export async function flatten(path: string, copy: ProjectCopy, seen = new Set<string>()): Promise<Flattened> {
  const {requirements, others} = requirementsIn(path, seen.has(path) ? '' : ((await copy.read(path)) ?? ''))
  seen.add(path)
  const all: Flattened = {requirements, constraints: [], indexOptions: []}
  for (const [, option = '', value = ''] of others.map((line) => OPTION.exec(line) ?? [])) {
    // An address that is made of variables is left to the user's own settings.
    if (INDEX_OPTION.test(option) && !value.includes('${')) all.indexOptions.push(option, ...(value ? [value] : []))
    if (!/^(-[rc]|--requirement|--constraint)$/.test(option)) continue
    const included = await flatten(posix.join(posix.dirname(path), value), copy, seen)
    all[/^--?c/.test(option) ? 'constraints' : 'requirements'].push(...included.requirements)
    all.constraints.push(...included.constraints)
    all.indexOptions.push(...included.indexOptions)
  }
  return all
}

export const hasHashes = (text: string): boolean => HASHES.test(text)

/** `~=1.4` and `==1.*` keep the width of their range. */
function raisedFloor(requirement: Requirement, rest: string, version: string): string {
  const {operator = '', version: old = ''} = requirement.floor ?? {}
  if (operator === '>=' || isPinned(requirement)) return version + rest
  const prefix = old
    .split('.')
    .map((_, index) => version.split('.')[index] ?? '0')
    .join('.')
  const bound = compareVersions(prefix, version) < 0 ? `,>=${version}` : ''
  return prefix + rest.replace(/^(\.\*)?/, `$1${bound}`)
}

/** Lays the hashes out as the file does. */
function hashesLike(sample: string, hashes: readonly string[]): string {
  const gap = /[\s\\]+(?=--hash)/.exec(sample)?.[0] ?? ' '
  return hashes.map((hash) => `--hash=sha256:${hash}`).join(gap)
}

export function withRaised(text: string, requirement: Requirement, {version, hashes}: Release): string {
  const {floor, end} = requirement
  if (!floor) return text
  const rest = text.slice(floor.start + floor.version.length, end)
  const rehashed = rest.replace(HASHES, () => hashesLike(rest, hashes))
  return text.slice(0, floor.start) + raisedFloor(requirement, rehashed, version) + text.slice(end)
}

export function withAdded(text: string, name: string, {version, hashes}: Release): string {
  const gap = /[\s\\]+(?=--hash)/.exec(text)?.[0] ?? ' '
  return `${text.replace(/(?<!\n)$/, '\n')}${name}==${version}${gap}${hashesLike(text, hashes)}\n`
}

// What a list of dependencies says about one of its packages.
import {posix} from 'node:path'
import {
  canonicalName,
  cargoDependencies,
  copiesOf,
  DEPENDENCY_SECTIONS,
  edgesTo,
  folderOf,
  isDirectCrate,
  isOwnFolder,
  isPinned,
  lockedPackages,
  type LockEntries,
  requirementsIn,
  type Sections,
} from '@terminal221b/kit/dependencies'
import {parse} from 'jsonc-parser/lib/esm/main.js'
import type {ProjectFiles} from './project-files.ts'

export interface Entry {
  readonly offset?: number
  /** Absent where the files do not tell. */
  readonly direct?: boolean
  readonly isLowerBound?: boolean
  /** What the project's code calls this very version, where that is known. */
  readonly importedAs?: readonly string[]
}

type Lookup = (name: string, version: string) => Entry
type Reader = (text: string, path: string, project: ProjectFiles) => Lookup

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The first place where the name stands with the version after it on its line or the next two, or else alone. */
function offsetOf(text: string, name: string, version: string): number | undefined {
  const word = `(?<![\\w.@-]|[\\w-]/)${escaped(name)}(?![\\w./-])`
  const number = `(?<![\\w.^~]|[<>=] )v?${escaped(version.replace(/^v/, ''))}(?![\\w.])`
  return (new RegExp(`${word}(?:.*\\r?\\n){0,2}?.*?${number}`, 'i').exec(text) ?? new RegExp(word, 'i').exec(text))
    ?.index
}

function filesNamed(name: string, list: string, project: ProjectFiles): string[] {
  return project.servedBy(list).flatMap((path) => (posix.basename(path) === name && project.read(path)) || [])
}

const javascript: Reader = (text, path, project) => {
  const entries: LockEntries | undefined = path.endsWith('.json') ? parse(text)?.packages : undefined
  if (entries) {
    return (name, version) => {
      const copies = copiesOf(entries, name, version)
      const own = copies.flatMap((folder) => edgesTo(folder, entries)).filter(({from}) => isOwnFolder(from))
      // A package at the top can be imported without being asked for. One that is nested in another cannot.
      const hoisted = copies.includes(`node_modules/${name}`) ? [name] : []
      const offset = copies[0] ? text.indexOf(JSON.stringify(copies[0])) : offsetOf(text, name, version)
      return {offset, direct: own.length > 0, importedAs: [...own.map((edge) => edge.name), ...hoisted]}
    }
  }
  const manifests: (Sections | undefined)[] = filesNamed('package.json', path, project).map((json) => parse(json))
  const asked = new Set(
    manifests.flatMap((each) => DEPENDENCY_SECTIONS.flatMap((key) => Object.keys(each?.[key] ?? {}))),
  )
  return (name, version) => {
    const entry = new RegExp(`"${escaped(name)}": \\{\\s+"version": "${escaped(version)}"`).exec(text)
    return {
      offset: entry?.index ?? offsetOf(text, name, version),
      direct: manifests.length > 0 ? asked.has(name) : undefined,
    }
  }
}

const python: Reader = (text, path, project) => {
  const isNamed = (name: string) => (other: {name: string}) =>
    canonicalName('PyPI', other.name) === canonicalName('PyPI', name)
  if (path.endsWith('.lock')) {
    const locked = path.endsWith('Pipfile.lock') ? [] : lockedPackages(text)
    const {requirements} = requirementsIn('pyproject.toml', project.read(`${folderOf(path)}pyproject.toml`) ?? '')
    return (name, version) => ({
      offset:
        locked.filter(isNamed(name)).find((each) => each.version === version)?.start ?? offsetOf(text, name, version),
      direct: requirements.some(isNamed(name)) || undefined,
    })
  }
  const {requirements} = requirementsIn(path, text)
  return (name, version) => {
    const requirement = requirements.filter(isNamed(name)).find(({floor}) => floor?.version === version)
    if (!requirement) return {}
    // pip-compile and uv say under each pin what asked for it.
    const via = /^\s*# via\b.*(\s+# {2}.*)*/.exec(text.slice(requirement.end))?.[0]
    const direct = path.endsWith('.toml') || (via === undefined ? undefined : /-r |\(.+\.(toml|py|cfg)\)/.test(via))
    return {offset: requirement.start, direct, isLowerBound: !isPinned(requirement) || undefined}
  }
}

const go: Reader = (text) => (name, version) => {
  const offset = new RegExp(`(?<!\\S)${escaped(name)}"?\\s+${escaped(version)}`).exec(text)?.index
  return {offset, direct: offset === undefined ? undefined : !/^.*\/\/\s*indirect/.test(text.slice(offset))}
}

const rust: Reader = (text, path, project) => {
  const locked = lockedPackages(text)
  const asked = filesNamed('Cargo.toml', path, project).flatMap(cargoDependencies)
  return (name, version) => {
    const direct = isDirectCrate(locked, name, version)
    const aliases = asked.filter((each) => each.name === name).map(({alias}) => alias)
    const offset = locked.find((each) => each.name === name && each.version === version)?.start
    return {offset, direct, importedAs: direct ? [name, ...aliases] : []}
  }
}

const java: Reader = (text, path) => (name, version) => {
  if (!path.endsWith('pom.xml')) return {offset: offsetOf(text, name, version)}
  return {
    offset: new RegExp(`<artifactId>\\s*${escaped(name.split(':')[1] ?? '')}\\s*<`).exec(text)?.index,
    direct: true,
  }
}

const other: Reader = (text) => (name, version) => ({offset: offsetOf(text, name, version)})

const READERS: Record<string, Reader> = {npm: javascript, PyPI: python, Go: go, 'crates.io': rust, Maven: java}

export function entriesOf(ecosystem: string, text: string, path: string, project: ProjectFiles): Lookup {
  return (READERS[ecosystem] ?? other)(text, path, project)
}

import {groupBy} from '../scanning/order.ts'
import {type TomlString, tomlStrings} from './toml.ts'

export interface CargoDependency {
  /** The key that it is listed under, which is what the code calls it. */
  readonly alias: string
  readonly name: string
  /** Absent if it comes from the workspace, a path or git. */
  readonly requirement?: TomlString
}

/** In every table of a Cargo.toml that lists some. */
export function cargoDependencies(manifest: string): CargoDependency[] {
  const fields = tomlStrings(manifest).flatMap((string) => {
    const at = string.path.findIndex((key) => /^((dev|build)[-_])?dependencies$/.test(key))
    const [alias, field = 'version'] = string.path.slice(at + 1)
    return at < 0 || !alias ? [] : [{string, alias, field, key: string.path.slice(0, at + 2).join()}]
  })
  return Array.from(groupBy(fields, ({key}) => key).values(), (own) => {
    const valueOf = (wanted: string): TomlString | undefined => own.find(({field}) => field === wanted)?.string
    const alias = own[0]?.alias ?? ''
    const requirement = (valueOf('path') ?? valueOf('git')) ? undefined : valueOf('version')
    return {alias, name: valueOf('package')?.value ?? alias, requirement}
  })
}

export interface LockedPackage {
  readonly name: string
  readonly version: string
  /** The offset of its name. */
  readonly start: number
  readonly source?: string
  /** In Cargo.lock: each a name, with a version where the name alone would not tell. */
  readonly dependencies: readonly string[]
}

/** The `[[package]]` tables of a Cargo.lock. Poetry, uv and PDM write theirs the same way. */
export function lockedPackages(lockFile: string): LockedPackage[] {
  const strings = tomlStrings(lockFile).filter(({path}) => path.length === 3 && path[0] === 'package')
  return [...groupBy(strings, ({path}) => path[1]).values()].flatMap((own) => {
    const all = (field: string): TomlString[] => own.filter(({path}) => path[2] === field)
    const [name] = all('name')
    const [version] = all('version')
    const [source] = all('source')
    if (!name || !version) return []
    const dependencies = all('dependencies').map(({value}) => value)
    return {name: name.value, version: version.value, start: name.start, source: source?.value, dependencies}
  })
}

/** Whether one of the workspace's own crates depends on it. */
export function isDirectCrate(packages: readonly LockedPackage[], name: string, version: string): boolean {
  const isIt = (entry: string): boolean => entry === name || `${entry} `.startsWith(`${name} ${version} `)
  return packages.some(({source, dependencies}) => !source && dependencies.some(isIt))
}

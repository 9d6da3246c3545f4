// The tree in a package-lock.json of version 2 or 3.

export const DEPENDENCY_SECTIONS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
] as const

export type Sections = Partial<Record<(typeof DEPENDENCY_SECTIONS)[number], Record<string, string>>>

export interface LockEntry extends Sections {
  /** Only where it is installed under another. */
  name?: string
  version?: string
  resolved?: string
  inBundle?: boolean
}

/** By folder. */
export type LockEntries = Record<string, LockEntry>

/** One package's need of another. */
export interface Edge {
  /** The folder of the one that needs it. */
  readonly from: string
  readonly section: keyof Sections
  /** The name that it is imported by. */
  readonly name: string
  readonly spec: string
}

const INSTALLED = 'node_modules/'

/** The project itself, or one of its workspaces. */
export const isOwnFolder = (folder: string): boolean => !folder.includes(INSTALLED)

const installedName = (folder: string): string => folder.slice(folder.lastIndexOf(INSTALLED) + INSTALLED.length)

/** The name in the registry of what is installed there. */
export function packageAt(folder: string, entries: LockEntries): string | undefined {
  return isOwnFolder(folder) ? undefined : (entries[folder]?.name ?? installedName(folder))
}

/** The folders that hold this version of a package. */
export function copiesOf(entries: LockEntries, name: string, version: string): string[] {
  return Object.entries(entries).flatMap(([folder, entry]) =>
    entry.version === version && packageAt(folder, entries) === name ? [folder] : [],
  )
}

/** As Node looks for it. */
function folderFor(name: string, from: string, entries: LockEntries): string | undefined {
  const folder = `${from && `${from}/`}${INSTALLED}${name}`
  if (Object.hasOwn(entries, folder)) return folder
  return from ? folderFor(name, from.slice(0, Math.max(0, from.lastIndexOf('/'))), entries) : undefined
}

export function edgesTo(folder: string, entries: LockEntries): Edge[] {
  const name = installedName(folder)
  return Object.entries(entries).flatMap(([from, entry]) =>
    DEPENDENCY_SECTIONS.flatMap((section) => {
      const spec = entry[section]?.[name]
      return typeof spec === 'string' && folderFor(name, from, entries) === folder ? [{from, section, name, spec}] : []
    }),
  )
}

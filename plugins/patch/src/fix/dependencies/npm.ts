import {posix} from 'node:path'
import {
  compareVersions,
  type Edge,
  edgesTo,
  isMajorJump,
  isOwnFolder,
  isPrerelease,
  type LockEntries,
  packageAt,
  type Sections,
} from '@terminal221b/kit/dependencies'
import {applyEdits, type JSONPath, modify} from 'jsonc-parser/lib/esm/main.js'
import satisfies from 'semver/functions/satisfies.js'
import type {Manager, Upgrade} from './manager.ts'
import {hasAddresses, npmrcFor, withOwnRegistries} from './npm-settings.ts'
import type {ProjectCopy} from './project-copy.ts'

interface Release extends Sections {
  readonly version: string
}

/** How far up the tree a package is raised for the sake of one under it. */
const MAX_DEPTH = 6
/** With `save=false` in the user's settings, the lock file would not be written. */
const INSTALL = ['install', '--save']
/** The lock file of each copy, as it was. */
const originals = new WeakMap<ProjectCopy, string>()

const lockNameOf = ({project}: ProjectCopy): string => project.files[0] ?? ''
const lockOf = async (copy: ProjectCopy): Promise<string> => (await copy.read(lockNameOf(copy))) ?? ''
const entriesOf = async (copy: ProjectCopy): Promise<LockEntries> => JSON.parse(await lockOf(copy)).packages ?? {}
const lockVersionOf = (lockFile: string): number => JSON.parse(lockFile).lockfileVersion ?? 1

function npmArgs(copy: ProjectCopy, ...args: string[]): string[] {
  const quiet = ['--no-audit', '--no-fund', '--no-update-notifier']
  const places = [`--userconfig=${copy.privatePath('npmrc')}`, `--cache=${copy.privatePath('npm')}`]
  return ['npm', ...args, '--ignore-scripts', '--package-lock', '--prefix=.', ...quiet, ...places]
}

async function resolve(args: readonly string[], copy: ProjectCopy, isLast = false): Promise<void> {
  const original = originals.get(copy) ?? ''
  const version = `--lockfile-version=${Math.max(lockVersionOf(original), isLast ? 1 : 2)}`
  const omit = `--omit-lockfile-registry-resolved=${!hasAddresses(original)}`
  await copy.run(npmArgs(copy, ...args, '--package-lock-only', version, omit))
}

/** From `floor` up, lowest first. */
async function releasesOf(name: string, floor: string, copy: ProjectCopy): Promise<Release[]> {
  const fields = ['name', 'version', 'dependencies', 'optionalDependencies', 'peerDependencies']
  const {status, stdout, stderr} = await copy.tryRun(npmArgs(copy, 'view', `${name}@>=${floor}`, ...fields, '--json'))
  if (status !== 0 && !stderr.includes('No match found for version')) throw copy.failure('npm', stderr)
  const releases: Release[] = status === 0 ? [JSON.parse(stdout || '[]')].flat() : []
  return releases
    .filter(({version}) => version === floor || !isPrerelease(version))
    .sort((a, b) => compareVersions(a.version, b.version))
}

async function setInManifest(folder: string, path: JSONPath, value: string, copy: ProjectCopy): Promise<void> {
  const name = posix.join(folder, 'package.json')
  if (!copy.project.files.includes(name)) throw new Error(`${name} asks for it, and is not part of this project.`)
  const text = (await copy.read(name)) ?? ''
  copy.write(name, applyEdits(text, modify(text, path, value, {})))
}

/** An alias is written `npm:name@range`. */
function splitSpec(spec: string): [alias: string, range: string] {
  const alias = /^npm:.+@/.exec(spec)?.[0] ?? ''
  return [alias, spec.slice(alias.length)]
}

/** In the style that it had: exact, `^`, `~` or `>=`. Any other range stays if it can. */
function raisedSpec(spec: string, version: string): string {
  const [alias, range] = splitSpec(spec)
  const [, operator, floor] = /^([~^=]?|>= ?)v?(\d+(?:\.\d+){0,2}(?:-[\w.-]+)?)$/.exec(range) ?? []
  if (floor && (operator || floor.split('.').length > 2)) return alias + operator + version
  if (satisfies(version, range)) return spec
  if (/^(file|link|git\S*|https?|workspace):|\//.test(range)) throw new Error(`It is not installed from a registry.`)
  return `${alias}^${version}`
}

/**
 * npm would take the newest version that a range allows, and for every copy. So each range for the package is made exact
 * while npm resolves it, and is then put back, or raised if it is the project's own.
 */
async function moveTo(version: string, moving: readonly Edge[], copy: ProjectCopy): Promise<void> {
  const {name = ''} = moving[0] ?? {}
  const before = await entriesOf(copy)
  const isMoving = (edge: Edge): boolean => moving.some(({from}) => from === edge.from)
  const pins = Object.entries(before).flatMap(([folder, entry]) =>
    (`/${folder}`.endsWith(`/node_modules/${name}`) && entry.version ? edgesTo(folder, before) : []).flatMap((edge) => {
      if (!isMoving(edge) && !satisfies(entry.version ?? '', splitSpec(edge.spec)[1])) return []
      const exact = splitSpec(edge.spec)[0] + (isMoving(edge) ? version : entry.version)
      return {
        ...edge,
        exact,
        last: isMoving(edge) && isOwnFolder(edge.from) ? raisedSpec(edge.spec, version) : edge.spec,
      }
    }),
  )
  const setAll = async (old: 'spec' | 'exact', next: 'exact' | 'last'): Promise<void> => {
    const lock = JSON.parse(await lockOf(copy))
    for (const {from, section, ...specs} of pins) {
      if (isOwnFolder(from)) await setInManifest(from, [section, name], specs[next], copy)
      const ranges = lock.packages[from]?.[section]
      // t221b:allow[js-prototype-pollution] It replaces only a key that already holds this version range.
      if (ranges?.[name] === specs[old]) ranges[name] = specs[next]
    }
    copy.write(lockNameOf(copy), JSON.stringify(lock, undefined, /^[ \t]+/m.exec(await lockOf(copy))?.[0]) + '\n')
  }
  await setAll('spec', 'exact')
  await resolve(['update', name], copy)
  await setAll('exact', 'last')
}

/** Raises every copy from `from` up to `to`, and whatever holds one back. */
async function raiseCopies({name, from, to}: Upgrade, copy: ProjectCopy, caveats: string[], depth = 0): Promise<void> {
  let releases: Release[] | undefined
  const tried = new Set<string>()
  for (;;) {
    const entries = await entriesOf(copy)
    const folder = Object.keys(entries).find((each) => {
      const {version = ''} = entries[each] ?? {}
      return (
        packageAt(each, entries) === name && compareVersions(version, from) >= 0 && compareVersions(version, to) < 0
      )
    })
    if (!folder) return
    if (entries[folder]?.inBundle)
      throw new Error('It is bundled inside another package, which must be raised instead.')
    releases ??= await releasesOf(name, to, copy)
    if (releases.length === 0) throw new Error(`The registry has no version of ${name} from ${to} on.`)

    const edges = edgesTo(folder, entries)
    const state = JSON.stringify([folder, edges])
    if (tried.has(state))
      throw new Error(`npm keeps ${name} below ${to}. An entry under "overrides" may hold it there.`)
    tried.add(state)
    const others = edges.filter((edge) => !isOwnFolder(edge.from))
    const allows = (spec: string, {version}: Release): boolean => satisfies(version, splitSpec(spec)[1])
    const blocker = others.find(({spec}) => !releases?.some((release) => allows(spec, release)))
    if (!blocker) {
      const shared = releases.find((release) => others.every(({spec}) => allows(spec, release)))
      const chosen = shared ?? releases.find((release) => allows(others[0]?.spec ?? '', release)) ?? {version: to}
      await moveTo(
        chosen.version,
        edges.filter((edge) => isOwnFolder(edge.from) || allows(edge.spec, chosen)),
        copy,
      )
      continue
    }

    const parent = {name: packageAt(blocker.from, entries) ?? '', from: entries[blocker.from]?.version ?? ''}
    const later = depth < MAX_DEPTH ? await releasesOf(parent.name, parent.from, copy) : []
    const freeing = later.find((release) => {
      const spec = {...release.peerDependencies, ...release.optionalDependencies, ...release.dependencies}[blocker.name]
      return release.version !== parent.from && (spec === undefined || releases?.some((each) => allows(spec, each)))
    })
    if (!freeing)
      throw new Error(
        `${parent.name} ${parent.from} needs ${name} ${blocker.spec}, and no later ${parent.name} allows ${to}.`,
      )
    const major = isMajorJump(parent.from, freeing.version) ? ', a new major version,' : ''
    caveats.push(`${parent.name} goes from ${parent.from} to ${freeing.version}${major} to allow it.`)
    await raiseCopies({...parent, to: freeing.version}, copy, caveats, depth + 1)
  }
}

export const npm: Manager = {
  name: 'npm',
  program: 'npm',

  files(paths) {
    const nested = paths.flatMap((path) => /^(.+\/)(package-lock|npm-shrinkwrap)\.json$/.exec(path)?.[1] ?? [])
    const manifests = paths.filter((path) => /(^|\/)package\.json$/.test(path) && !path.includes('node_modules/'))
    const lock = paths.includes('npm-shrinkwrap.json') ? 'npm-shrinkwrap.json' : 'package-lock.json'
    return [lock, ...manifests.filter((path) => !nested.some((folder) => path.startsWith(folder)))]
  },

  settings: ({project}, context) => ({env: {}, files: {npmrc: npmrcFor(project.folder, context)}}),

  async begin(copy) {
    if (!copy.project.files.includes('package.json')) throw new Error('There is no package.json beside the lock file.')
    const lockFile = await lockOf(copy)
    originals.set(copy, lockFile)
    // Version 1 does not say which ranges the project asks for.
    if (lockVersionOf(lockFile) < 2) await resolve(INSTALL, copy)
  },

  async raise(upgrade, copy) {
    const caveats: string[] = []
    await raiseCopies(upgrade, copy, caveats)
    const entries = await entriesOf(copy)
    const versions = Object.entries(entries).flatMap(([folder, {version}]) =>
      packageAt(folder, entries) === upgrade.name && version && compareVersions(version, upgrade.to) >= 0
        ? version
        : [],
    )
    return {version: versions.sort(compareVersions)[0], caveats}
  },

  async finish(copy) {
    const original = originals.get(copy) ?? ''
    await resolve(INSTALL, copy, true)
    copy.write(lockNameOf(copy), withOwnRegistries(await lockOf(copy), original))
  },

  async install(copy) {
    await copy.run(npmArgs(copy, 'ci', '--include=dev'))
    return {replaces: 'node_modules'}
  },
}

// Tools write to their caches or fail. They get an overlay, so that they read what the user has and change none of it.
import {join} from 'node:path'
import {flatMapAll, isWithin} from '../storage/disk.ts'
import type {CommandHost} from './command-host.ts'
import {expandPaths} from './host-paths.ts'
import type {Additions} from './host-view.ts'
import type {Layer} from './layers.ts'

interface Cache {
  /** Moves the cache. */
  readonly variable?: string
  /** The first whose variable is set is the one in use. */
  readonly places: readonly string[]
  /** It holds dependencies: better read-only than empty. */
  readonly downloads?: true
  /** Where the tool installs programs. That must fail, and not succeed and be lost. */
  readonly programs?: string
}

export type Overlays = (folders: readonly string[]) => Promise<(string | undefined)[]>

const inCacheHome = (name: string): string[] => [`$XDG_CACHE_HOME/${name}`, `~/.cache/${name}`]

/** Most tools, pre-commit among them, keep a folder in this one. `strict` does not show what is there. */
const CACHE_HOME: Cache = {variable: 'XDG_CACHE_HOME', places: ['~/.cache'], downloads: true}

const CACHES: readonly Cache[] = [
  {variable: 'npm_config_cache', places: ['~/.npm']},
  {variable: 'YARN_CACHE_FOLDER', places: inCacheHome('yarn')},
  {variable: 'DENO_DIR', places: inCacheHome('deno'), downloads: true},
  {variable: 'BUN_INSTALL_CACHE_DIR', places: ['~/.bun/install/cache']},
  {variable: 'PIP_CACHE_DIR', places: inCacheHome('pip')},
  {variable: 'UV_CACHE_DIR', places: inCacheHome('uv')},
  {variable: 'PRE_COMMIT_HOME', places: inCacheHome('pre-commit')},
  {variable: 'GOCACHE', places: inCacheHome('go-build')},
  {variable: 'GOMODCACHE', places: ['$GOPATH/pkg/mod', '~/go/pkg/mod'], downloads: true},
  {variable: 'GOLANGCI_LINT_CACHE', places: inCacheHome('golangci-lint')},
  {variable: 'CARGO_HOME', places: ['~/.cargo'], downloads: true, programs: 'bin'},
  {variable: 'GRADLE_USER_HOME', places: ['~/.gradle'], downloads: true},
  {variable: 'CCACHE_DIR', places: inCacheHome('ccache')},
  {variable: 'ZIG_GLOBAL_CACHE_DIR', places: inCacheHome('zig')},
  {variable: 'NUGET_PACKAGES', places: ['~/.nuget/packages'], downloads: true},
  {variable: 'PUB_CACHE', places: ['~/.pub-cache'], downloads: true, programs: 'bin'},
  {places: ['$GOPATH/pkg/sumdb', '~/go/pkg/sumdb'], downloads: true},
  // Java takes the home folder from the account, and not from HOME.
  {places: ['$MAVEN_REPOSITORY', '$ACCOUNT_HOME/.m2/repository'], downloads: true},
  {places: ['$ACCOUNT_HOME/.m2/wrapper'], downloads: true},
  ...['.m2', '.ivy2/cache', '.sbt/boot', '.yarn/berry', '.node-gyp', '.bundle/cache', '.local/share/pnpm/store'].map(
    (name): Cache => ({places: [`~/${name}`], downloads: true}),
  ),
]

/** For the tools that make their folder on first use, and have no variable for the cache alone. */
async function forAbsentFolders(
  spare: string,
  placeOf: (...places: string[]) => string,
  host: CommandHost,
): Promise<Additions['env']> {
  const goPath = placeOf('$GOPATH', '~/go')
  const [sums, maven] = await Promise.all(
    [join(goPath, 'pkg/sumdb'), placeOf('$MAVEN_REPOSITORY', '$ACCOUNT_HOME/.m2')].map((path) =>
      host.disk.realPath(path),
    ),
  )
  const isOwnGoPath = isWithin(goPath, host.workspace.root) || goPath.includes(':')
  return {
    ...(!sums && !isOwnGoPath && {GOPATH: `${spare}/gopath:${goPath}`, GOBIN: host.env.GOBIN ?? join(goPath, 'bin')}),
    ...(!maven && {
      MAVEN_OPTS: `-Dmaven.repo.local=${spare}/maven/repository ${host.env.MAVEN_OPTS ?? ''}`.trim(),
      MAVEN_USER_HOME: host.env.MAVEN_USER_HOME ?? `${spare}/maven`,
    }),
  }
}

/**
 * A cache that is absent, or can have no overlay, moves to the temp folder. One in the workspace, or in a folder that the
 * user has made writable, is left as it is.
 */
export async function openCaches(
  {
    isStrict,
    temp,
    writable,
    overlays,
  }: {isStrict: boolean; temp: string; writable: readonly string[]; overlays: Overlays},
  host: CommandHost,
): Promise<Additions> {
  const {home} = host.directories
  const spare = join(temp, '.cache')
  const variables = {
    ...host.env,
    ACCOUNT_HOME: host.accountHome ?? home,
    MAVEN_REPOSITORY: /-Dmaven\.repo\.local=(\S+)/.exec(host.env.MAVEN_OPTS ?? '')?.[1],
  }
  const placeOf = (...places: string[]): string => expandPaths(places, home, variables)[0] ?? ''
  const [absent, caches] = await Promise.all([
    forAbsentFolders(spare, placeOf, host),
    flatMapAll(isStrict ? CACHES : [CACHE_HOME, ...CACHES], async (cache) => {
      const real = await host.disk.realPath(placeOf(...(cache.variable ? [`$${cache.variable}`] : []), ...cache.places))
      if (real && [host.workspace.root, ...writable].some((folder) => isWithin(real, folder))) return []
      const programs = real && cache.programs && (await host.disk.realPath(join(real, cache.programs)))
      return [{...cache, programs, real: real && !isWithin(home, real) ? real : undefined}]
    }),
  ])
  const present = caches.flatMap(({real}) => real ?? [])
  const outermost = present.filter((path) => !present.some((other) => other !== path && isWithin(path, other)))
  const sources = await overlays(outermost)
  const layers: Layer[] = outermost.flatMap((path, index) =>
    sources[index] ? [{path, access: 'overlay', source: sources[index]}] : [],
  )
  const overlaid = layers.map(({path}) => path)

  const env: Record<string, string> = {...absent}
  for (const {variable, real, downloads, programs} of caches) {
    const isOverlaid = real && overlaid.some((path) => isWithin(real, path))
    if (real && !isOverlaid && downloads) layers.push({path: real, access: 'read'})
    if (programs) layers.push({path: programs, access: 'read'})
    if (variable) env[variable] = real && (isOverlaid || downloads) ? real : join(spare, variable.toLowerCase())
  }
  return {layers, env}
}

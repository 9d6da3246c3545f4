// The files that list a project's dependencies.
import {posix} from 'node:path'

export interface Format {
  /** As OSV names it. */
  readonly ecosystem: string
  /** The program that writes such a file. */
  readonly manager: string
}

/** Ecosystem, manager, then the files' names. */
const LOCK_FILES = `
  npm npm package-lock.json npm-shrinkwrap.json
  npm yarn yarn.lock
  npm pnpm pnpm-lock.yaml
  npm bun bun.lock
  PyPI pip pyproject.toml
  PyPI poetry poetry.lock
  PyPI uv uv.lock
  PyPI pdm pdm.lock
  PyPI pipenv Pipfile.lock
  Go go go.mod
  crates.io cargo Cargo.lock
  Maven mvn pom.xml
  Maven gradle gradle.lockfile buildscript-gradle.lockfile
  RubyGems bundle Gemfile.lock gems.locked
  Packagist composer composer.lock
  NuGet dotnet packages.lock.json packages.config
  Pub dart pubspec.lock
  Hex mix mix.lock
  CRAN renv renv.lock
  Hackage cabal cabal.project.freeze
  Hackage stack stack.yaml.lock
`
const FORMATS = new Map(
  LOCK_FILES.trim()
    .split('\n')
    .flatMap((row) => {
      const [ecosystem = '', manager = '', ...names] = row.trim().split(' ')
      return names.map((name): [string, Format] => [name, {ecosystem, manager}])
    }),
)

const REQUIREMENTS = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.txt$/

export const ECOSYSTEMS: readonly string[] = [...new Set(Array.from(FORMATS.values(), ({ecosystem}) => ecosystem))]

export function formatOf(path: string): Format | undefined {
  return REQUIREMENTS.test(path) ? {ecosystem: 'PyPI', manager: 'pip'} : FORMATS.get(posix.basename(path))
}

/** With its last `/`, or empty at the top. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1)

/** What all spellings of one package's name share. */
export function canonicalName(ecosystem: string, name: string): string {
  return ecosystem === 'PyPI' ? name.toLowerCase().replace(/[-_.]+/g, '-') : name
}

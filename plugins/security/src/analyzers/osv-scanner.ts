import {readFileSync} from 'node:fs'
import {dirname, join, posix} from 'node:path'
import {counted, type Scanner, type ScanReport, type Skipped} from '@terminal221b/contracts'
import {
  archiveOf,
  CACHE_NAMES,
  canonicalName,
  compareVersions,
  folderOf,
  formatOf,
  requirementsIn,
  STALE_DAYS,
  UPDATE_COMMAND,
} from '@terminal221b/kit/dependencies'
import {groupBy} from '@terminal221b/kit/findings'
import {decodeText} from '@terminal221b/kit/text'
import {type Advisory, type Match, matchOf, type Package} from '../dependencies/advisories.ts'
import {describeMatches} from '../dependencies/describe.ts'
import {scannerFor} from './analyzer.ts'
import {reportIn} from './reports.ts'
import type {ScratchFolder} from './scratch-folder.ts'

interface OsvPackage {
  readonly package: Package
  readonly vulnerabilities?: Advisory[]
  /** Advisories that are about one flaw. */
  readonly groups?: {ids: string[]; aliases?: string[] | null; max_severity?: string}[]
}

interface OsvReport {
  readonly results: {source: {path: string}; packages: OsvPackage[]}[] | null
}

/** A file for the program to read. */
interface Input {
  readonly path: string
  /** Python's names as the project spells them. */
  readonly spellings?: ReadonlyMap<string, string>
}

const FLAGS = ['--offline', '--format=json', '--all-packages', '--all-vulns', '--no-call-analysis=all', '--no-ignore']
/** The status with which it says that it found no package. */
const NO_PACKAGES = 128
const INPUTS = 'inputs'
const DATABASE = 'database'

/** Leaves out the files whose ecosystem has no database. */
function withDatabases(scratch: ScratchFolder, paths: readonly string[]): string[] {
  return [...groupBy(paths, (path) => formatOf(path)?.ecosystem ?? '')].flatMap(([ecosystem, own]) => {
    const archive = archiveOf(ecosystem, scratch.context)
    const rows = (reason: string): Skipped[] =>
      own.map((path) => ({path, reason: `${reason}; run \`${UPDATE_COMMAND}\``}))
    if (!archive) {
      scratch.failed.push(...rows(`there is no database of ${ecosystem} advisories`))
      return []
    }
    if (archive.days > STALE_DAYS)
      scratch.skipped.push(
        ...rows(`newer advisories, since the ${ecosystem} database is ${counted(archive.days, 'day')} old`),
      )
    // Any version of the program finds the archive under one of these names.
    for (const name of CACHE_NAMES)
      scratch.files.linkToFolder(dirname(archive.path), join(scratch.folder, DATABASE, name, ecosystem))
    return own
  })
}

/**
 * The program drops a requirement with two clauses in silence, does not read pyproject.toml, and follows `-r` anywhere.
 * So it is given plain pins, one version of a package to a file.
 */
function pinsOf(scratch: ScratchFolder, path: string, text: string): {files: string[]; spellings: Map<string, string>} {
  const {requirements} = requirementsIn(path, text)
  const versioned = requirements.filter(({floor}) => floor)
  if (versioned.length < requirements.length) scratch.skipped.push({path, reason: 'requirements that name no version'})
  const files: string[] = []
  const spellings = new Map<string, string>()
  for (const [name, own] of groupBy(versioned, (each) => canonicalName('PyPI', each.name))) {
    spellings.set(name, own[0]?.name ?? name)
    const versions = [...new Set(own.map(({floor}) => floor?.version))]
    for (const [index, version] of versions.entries()) files[index] = `${files[index] ?? ''}${name}==${version}\n`
  }
  return {files, spellings}
}

/** By their names under the scratch folder. Each has a folder of its own, so that nothing in a path can hide it. */
async function writeInputs(scratch: ScratchFolder, paths: readonly string[]): Promise<Map<string, Input>> {
  const inputs = new Map<string, Input>()
  const add = (name: string, text: string, input: Input): void => {
    scratch.write(`${INPUTS}/${name}`, text)
    inputs.set(name, input)
  }
  for (const [copy, path] of await scratch.copyNumbered(paths)) {
    const text = readFileSync(join(scratch.folder, copy), 'utf8')
    const name = posix.basename(path).replace('npm-shrinkwrap', 'package-lock')
    if (formatOf(path)?.manager === 'pip') {
      const {files, spellings} = pinsOf(scratch, path, text)
      for (const pins of files) add(`${inputs.size}/requirements.txt`, pins, {path, spellings})
    }
    // A module takes its versions from the pom.xml above it.
    else add(name === 'pom.xml' ? `maven/${path}` : `${inputs.size}/${name}`, text, {path})
  }
  return inputs
}

function matchesOf(
  {package: listed, vulnerabilities = [], groups = []}: OsvPackage,
  {path, spellings}: Input,
): Match[] {
  const name = spellings?.get(listed.name) ?? listed.name
  const version = listed.ecosystem === 'Go' ? listed.version.replace(/^v?/, 'v') : listed.version
  return groups.map((group) => {
    const advisories = vulnerabilities.filter(({id}) => group.ids.includes(id))
    return {...matchOf(advisories, group, {...listed, name, version}), path}
  })
}

async function match(scratch: ScratchFolder, inputs: ReadonlyMap<string, Input>): Promise<Match[]> {
  const env = {OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: join(scratch.folder, DATABASE)}
  const result = await scratch.run(['scan', 'source', ...FLAGS, '--recursive', INPUTS], {env})
  const report = reportIn<OsvReport>(result.stdout, 'results')
  if (!report && result.status !== NO_PACKAGES) scratch.noReport(result)

  // Only its log tells of a file or a database that it could not read.
  const log = decodeText(result.stderr).replaceAll('\\', '/')
  const results = groupBy(report?.results ?? [], ({source}) =>
    source.path.slice(scratch.folder.length).replaceAll('\\', '/'),
  )
  return [...inputs].flatMap(([name, input]) => {
    const {path} = input
    const {ecosystem} = formatOf(path) ?? {}
    const packages = (results.get(`/${INPUTS}/${name}`) ?? []).flatMap((each) => each.packages)
    if (log.includes(`/${INPUTS}/${name}: `))
      scratch.failed.push({path, reason: 'does not parse as a list of dependencies'})
    else if (packages.length === 0) scratch.skipped.push({path, reason: 'lists no dependencies that can be checked'})
    else if (log.includes(`could not load db for ${ecosystem} `))
      scratch.failed.push({
        path,
        reason: `the database of ${ecosystem} advisories is damaged; run \`${UPDATE_COMMAND}\``,
      })
    // go.mod gives only the oldest Go that may build the module.
    const isToolchain = (each: OsvPackage): boolean => ecosystem === 'Go' && each.package.name === 'stdlib'
    if (packages.some((each) => isToolchain(each) && each.groups?.length))
      scratch.skipped.push({path, reason: "Go's standard library, whose version go.mod does not fix"})
    if (packages.some((each) => isToolchain(each) && compareVersions(each.package.version, '1.17') < 0))
      scratch.skipped.push({path, reason: 'indirect modules, which a go.mod for Go before 1.17 does not list'})
    return packages.filter((each) => !isToolchain(each)).flatMap((each) => matchesOf(each, input))
  })
}

async function analyze(scratch: ScratchFolder): Promise<ScanReport> {
  const lists = scratch.request.files.filter((path) => formatOf(path) && !/(^|\/)node_modules\//.test(path))
  const isLocked = (manifest: string, ecosystem: string): boolean =>
    lists.some(
      (list) =>
        /lock|shrinkwrap/.test(posix.basename(list)) &&
        formatOf(list)?.ecosystem === ecosystem &&
        manifest.startsWith(folderOf(list)),
    )
  const wanted = lists.filter((path) => !(path.endsWith('pyproject.toml') && isLocked(path, 'PyPI')))
  const skipped = scratch.request.files.flatMap((path) => {
    const ecosystem = {'package.json': 'npm', 'Cargo.toml': 'crates.io'}[posix.basename(path)]
    return typeof ecosystem === 'string' && !isLocked(path, ecosystem)
      ? [{path, reason: 'no lock file among the scanned files'}]
      : []
  })
  const inputs = await writeInputs(scratch, withDatabases(scratch, wanted))
  return {findings: inputs.size > 0 ? await describeMatches(await match(scratch, inputs), scratch) : [], skipped}
}

const scanner: Scanner = {
  ...scannerFor({
    program: 'osv-scanner',
    install: 'your package manager, or as https://google.github.io/osv-scanner/ describes',
    kinds: ['dependency'],
    analyze,
  }),
  offersFixes: true,
}

export default scanner

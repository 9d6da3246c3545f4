// Finds the command by which a project runs its own tests. It is only ever run with the user's consent.
import {hasCode, type RunContext, styled} from '@terminal221b/contracts'
import {decodeText, MB} from '@terminal221b/kit/text'
import type {GateOptions} from '../gate/options.ts'

export interface ProjectFiles {
  readonly paths: readonly string[]
  /** Empty if the file is not there. */
  read(path: string): Promise<string>
  isInstalled(program: string): boolean
}

interface Ecosystem {
  /** The files that its tests would exercise. */
  readonly covers: RegExp
  find(project: ProjectFiles, has: (path: string) => boolean): Promise<string | false | undefined> | string | false
}

const PYTHON_TEST = /(^|\/)(test[^/]*|[^/]*_test)\.py$/
const PYTEST_MENTIONS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'Pipfile']

function manifestIn(text: string): {scripts?: {test?: unknown}; packageManager?: unknown} {
  try {
    return JSON.parse(text) ?? {}
  } catch {
    return {}
  }
}

const findNode: Ecosystem['find'] = async ({read, isInstalled}, has) => {
  const {scripts, packageManager} = manifestIn(await read('package.json'))
  const script = scripts?.test
  if (typeof script !== 'string' || /^\s*(echo\b[^&|;]*(&&|;)?\s*)?(exit \d+|true)?\s*$/.test(script)) return false
  const locked = has('pnpm-lock.yaml') ? 'pnpm' : has('yarn.lock') ? 'yarn' : 'npm'
  const manager = /^(npm|pnpm|yarn)@/.exec(String(packageManager))?.[1] ?? locked
  return `${isInstalled(manager) ? manager : 'npm'} test`
}

const findPython: Ecosystem['find'] = async ({paths, read}, has) => {
  const tests = paths.filter((path) => PYTHON_TEST.test(path))
  const [first] = tests
  if (!first) return false
  const environments = await Promise.all(
    ['.venv', 'venv'].map(async (name) => (await read(`${name}/pyvenv.cfg`)) && name),
  )
  const environment = environments.find(Boolean)
  const python = environment ? `${environment}/bin/python` : 'python3'
  const lists = paths.filter(
    (path) => PYTEST_MENTIONS.includes(path) || /^[^/]*requirements[^/]*(\/[^/]*)?\.txt$/.test(path),
  )
  const settings = (await Promise.all(lists.map(read))).join('\n')
  // A package that is installed with `pip install -e` would be imported from the user's tree, which has no fix.
  const run = `${paths.some((path) => /^src\/.*\.py$/.test(path)) ? 'PYTHONPATH=src ' : ''}${python}`
  const usesPytest =
    has('pytest.ini') || paths.some((path) => /(^|\/)conftest\.py$/.test(path)) || /\bpytest\b/.test(settings)
  if (usesPytest) return `${run} -m pytest`
  if (has('manage.py')) return `${run} manage.py test`
  if (/^\[(testenv|tool\.tox)/m.test(settings)) return 'tox'
  const sample = (await Promise.all(tests.slice(0, 10).map(read))).join('\n')
  if (!/\bunittest\b/.test(sample)) return /^\s*(async )?def test/m.test(sample) && `${run} -m pytest`
  // Discovery enters only packages, and passes when it finds nothing.
  const folder = /^(tests?)\//.exec(tests.find((path) => /^tests?\//.test(path)) ?? '')?.[1]
  return `${run} -m unittest${folder && !has(`${folder}/__init__.py`) ? ` discover -s ${folder}` : ''}`
}

const ECOSYSTEMS: readonly Ecosystem[] = [
  {covers: /\.([cm]?[jt]sx?|vue|svelte)$|(^|\/)(package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml)$/, find: findNode},
  {covers: /\.py$|requirements[^/]*\.txt$|(^|\/)pyproject\.toml$/, find: findPython},
  {
    covers: /\.go$|(^|\/)go\.mod$/,
    find: ({paths}, has) => has('go.mod') && paths.some((path) => path.endsWith('_test.go')) && 'go test ./...',
  },
  {covers: /\.rs$|(^|\/)Cargo\.(toml|lock)$/, find: (_, has) => has('Cargo.toml') && 'cargo test --offline'},
  {covers: /\.(java|kt)$/, find: (_, has) => has('pom.xml') && `${has('mvnw') ? './mvnw' : 'mvn'} --offline test`},
  {
    covers: /\.(java|kt)$/,
    find: (_, has) =>
      ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'].some(has) &&
      `${has('gradlew') ? './gradlew' : 'gradle'} --offline test`,
  },
]

async function findMake({read}: ProjectFiles): Promise<string | undefined> {
  const rules = (await Promise.all(['GNUmakefile', 'makefile', 'Makefile'].map(read))).find(Boolean) ?? ''
  const target = ['test', 'check'].find((name) =>
    new RegExp(`^([\\w.-]+ +)*${name}( +[\\w.-]+)* *:(?!:?=)`, 'm').test(rules),
  )
  return target && `make ${target}`
}

/** The commands for the languages of the changed files. Failing those, the Makefile's, or any that the project has. */
export async function testCommandsIn(project: ProjectFiles, changed: readonly string[]): Promise<string[]> {
  const paths = new Set(project.paths)
  const found: {command: string; matters: boolean}[] = []
  for (const {covers, find} of ECOSYSTEMS) {
    const command = await find(project, (path) => paths.has(path))
    if (command) found.push({command, matters: changed.some((path) => covers.test(path))})
  }
  const fitting = found.filter(({matters}) => matters).map(({command}) => command)
  const fallback = (await findMake(project)) ?? found[0]?.command
  return fitting.length > 0 ? fitting : fallback ? [fallback] : []
}

export async function findTestCommands(changed: readonly string[], context: RunContext): Promise<string[]> {
  const {workspace, processes} = context
  const read = (path: string): Promise<string> => workspace.read(path, MB).then(decodeText, () => '')
  const isInstalled = (program: string): boolean => Boolean(workspace.remote ?? processes.find(program))
  return testCommandsIn({paths: (await workspace.walk({})).files, read, isInstalled}, changed)
}

/** Asks whether to run them, if they could run. */
export async function agreesToRun(
  commands: readonly string[],
  {allowUnsandboxed}: GateOptions,
  context: RunContext,
): Promise<boolean> {
  if (commands.length === 0 || context.workspace.remote) return false
  try {
    // The question promises the sandbox, unless the user has waived it.
    for (const command of commands) await context.commands.check({command, allowUnsandboxed})
  } catch (error) {
    if (hasCode(error, 'interrupted')) throw error
    return false
  }
  const where = allowUnsandboxed ? 'on a throw-away copy' : 'in the sandbox'
  const answer = await context.terminal.ask([
    'A rescan does not show that the program still works.\n',
    ['Test the fixes with ', styled('bold', commands.join(' and ')), `, ${where}? [Y/n] `],
  ])
  context.terminal.note('\n')
  return answer !== undefined && /^(y|yes|)$/i.test(answer.trim())
}

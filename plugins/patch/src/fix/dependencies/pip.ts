import {readFileSync} from 'node:fs'
import {delimiter, join} from 'node:path'
import {
  compareVersions,
  formatOf,
  isMajorJump,
  isPinned,
  type Requirement,
  requirementsIn,
} from '@terminal221b/kit/dependencies'
import type {Manager, Raised, Upgrade} from './manager.ts'
import {flatten, type Flattened, hasHashes, pythonName, withAdded, withRaised} from './pip-files.ts'
import {lowestRelease} from './pip-index.ts'
import {type ProjectCopy, textOf} from './project-copy.ts'
import {configPaths, firstFile, netrcOf, variablesLike} from './settings.ts'

/** Installers leave these out of a list of pins. */
const ALWAYS_THERE = ['pip', 'setuptools', 'distribute']
/** In each copy, the requirements that pip cannot resolve without building something. */
const unbuilt = new WeakMap<ProjectCopy, Set<string>>()

const isNamed = (name: string) => (other: {name: string}) => pythonName(other.name) === pythonName(name)

function pipArgs({requirements, constraints, indexOptions}: Flattened, copy: ProjectCopy): string[] {
  const file = (name: string, rows: readonly string[]): string => copy.writePrivate(name, rows.join('\n'))
  return [
    // After `-m pip install`, pyenv would try to rewrite its shims, and fail in the sandbox.
    ...['python3', '-Im', 'pip', 'install', '--ignore-installed', '--progress-bar=off', ...indexOptions],
    `--requirement=${file(
      'wanted.txt',
      requirements.map(({text}) => text),
    )}`,
    `--constraint=${file(
      'held.txt',
      constraints.map(({text}) => text.replace(/\[.*?\]/, '')),
    )}`,
    '--only-binary=:all:',
  ]
}

/** Edits every requirement of the package that is below `to`. Gives the files that had one. */
async function edit({name, from, to}: Upgrade, copy: ProjectCopy): Promise<{paths: string[]; version?: string}> {
  const paths: string[] = []
  let version: string | undefined
  for (const path of copy.project.files) {
    let text = (await copy.read(path)) ?? ''
    const isUnsafe = ({floor}: Requirement): boolean =>
      floor !== undefined && compareVersions(floor.version, from) >= 0 && compareVersions(floor.version, to) < 0
    const unsafe = requirementsIn(path, text).requirements.filter(isNamed(name)).filter(isUnsafe)
    if (unsafe.length === 0) continue
    const {indexOptions} = await flatten(path, copy)
    const release = await lowestRelease({name, floor: to, wantsHashes: hasHashes(text)}, indexOptions, copy)
    for (const requirement of unsafe.reverse()) text = withRaised(text, requirement, release)
    copy.write(path, text)
    paths.push(path)
    version = release.version
  }
  return {paths, version}
}

/** A file with hashes must name every package, so those that the new version brings are added. */
async function addNewcomers(path: string, {requirements, indexOptions}: Flattened, copy: ProjectCopy): Promise<void> {
  let text = (await copy.read(path)) ?? ''
  if (!hasHashes(text)) return
  const {install}: {install: {metadata: {name: string; version: string}}[]} = JSON.parse(
    readFileSync(copy.privatePath('report.json'), 'utf8'),
  )
  for (const {name, version} of install.map(({metadata}) => metadata)) {
    if (ALWAYS_THERE.includes(name) || requirements.some(isNamed(name))) continue
    text = withAdded(
      text,
      pythonName(name),
      await lowestRelease({name, floor: version, wantsHashes: true}, indexOptions, copy),
    )
  }
  copy.write(path, text)
}

/** The pin that must rise, where pip says that a raised package needs more of it. */
function neededBy(
  raised: readonly string[],
  output: string,
  {requirements, constraints}: Flattened,
): Upgrade | undefined {
  for (const [, needer = '', need = ''] of output.matchAll(/^\s+(\S+) \S+ depends on (.+)/gm)) {
    const [needed] = requirementsIn('', need.replaceAll(' and ', ',')).requirements
    const pin = needed && [...requirements, ...constraints].filter(isPinned).find(isNamed(needed.name))
    const from = pin?.floor?.version
    const to = needed?.floor?.version
    if (pin && from && to && raised.includes(pythonName(needer)) && compareVersions(from, to) < 0)
      return {name: pin.name, from, to}
  }
  return undefined
}

/** The package that pip found no wheel of, and those through which it was wanted. */
function withoutWheel(output: string): string[] {
  const [, name, needer] = /satisfies the requirement ([\w.-]+)(?:.*? \(from ([\w.-]+)\))?/.exec(output) ?? []
  const chains = output.matchAll(/^Collecting ([\w.-]+).* \(from (.*)/gm)
  const chain = [...chains].find(([, collected = '']) => needer && pythonName(collected) === pythonName(needer))?.[2]
  const above = (chain?.split('->') ?? []).map((link) => /^\w[\w.-]*/.exec(link)?.[0])
  return [name, needer, ...above].flatMap((each) => (each ? pythonName(each) : []))
}

/** Has pip resolve the file, raising the pins that must follow. Gives the caveats. */
async function resolve(path: string, name: string, copy: ProjectCopy): Promise<string[]> {
  const left = unbuilt.get(copy) ?? new Set()
  unbuilt.set(copy, left)
  const raised = [pythonName(name)]
  left.delete(pythonName(name))
  const caveats: string[] = []
  for (;;) {
    const all = await flatten(path, copy)
    const isRead = (each: Requirement): boolean =>
      raised.includes(pythonName(each.name)) || !left.has(pythonName(each.name))
    const args = pipArgs({...all, requirements: all.requirements.filter(isRead)}, copy)
    const {status, output, stderr} = await copy.tryRun([
      ...args,
      '--dry-run',
      `--report=${copy.privatePath('report.json')}`,
    ])
    const unread = all.requirements.filter((each) => !isRead(each)).map((each) => each.name)
    if (status === 0) {
      await addNewcomers(path, all, copy)
      return unread.length > 0
        ? [...caveats, `${unread.join(', ')} could not be checked against it, for want of a wheel for this Python.`]
        : caveats
    }
    const missing = withoutWheel(output).filter((each) => all.requirements.some(isNamed(each)) && !left.has(each))
    const follower = neededBy(raised, output, all)
    const {version} = follower ? await edit(follower, copy) : {}
    if (follower && version) {
      raised.push(pythonName(follower.name))
      const major = isMajorJump(follower.from, version) ? ', a new major version,' : ''
      caveats.push(`${follower.name} goes from ${follower.from} to ${version}${major} to allow it.`)
    } else if (missing.length > 0 && !withoutWheel(output).some((each) => raised.includes(each))) {
      for (const each of missing) left.add(each)
    } else {
      const conflict = /The conflict is caused by:[^]*?(?=\n\s*\n)/.exec(output)?.[0]
      throw copy.failure('pip', conflict ?? stderr.replace(/\(from versions.*|.*Ignored the following.*/g, ''))
    }
  }
}

async function raise(upgrade: Upgrade, copy: ProjectCopy): Promise<Raised> {
  const {paths, version} = await edit(upgrade, copy)
  const caveats: string[] = []
  for (const path of paths.filter((each) => !each.endsWith('.in')))
    caveats.push(...(await resolve(path, upgrade.name, copy)))
  if (version && compareVersions(version, upgrade.to) > 0)
    caveats.push(`${upgrade.to} is fixed too, but has no wheel for this Python.`)
  return {version, caveats}
}

/** That of the project's virtual environment, which a check is likely to use. */
function pythonVersionArgs({worktree}: ProjectCopy): string[] {
  const settings = firstFile(...worktree.place.mounts.map(({source}) => join(source, 'pyvenv.cfg')))
  const version = /^version(?:_info)? *= *(\d+\.\d+\.\d+)/m.exec(settings ?? '')?.[1]
  return version ? [`--python-version=${version}`] : []
}

export const pip: Manager = {
  name: 'pip',
  program: 'python3',
  // What pip-compile starts from must rise too, or it would put the old version back.
  files: (paths, folder) =>
    paths.filter((path) => !path.includes('/') && formatOf(folder + path.replace(/\.in$/, '.txt'))?.manager === 'pip'),

  settings(copy, context) {
    const {env, directories} = context
    const settings = firstFile(
      env.PIP_CONFIG_FILE,
      ...configPaths('pip/pip.conf', context),
      join(directories.home, '.pip/pip.conf'),
    )
    return {
      files: {'pip-settings': settings, netrc: netrcOf(context)},
      env: {
        ...variablesLike(/^PIP_((EXTRA_)?INDEX_URL|FIND_LINKS|NO_INDEX|TRUSTED_HOST|CERT|PROXY)$/, context),
        PIP_CONFIG_FILE: copy.privatePath('pip-settings'),
        NETRC: copy.privatePath('netrc'),
        PIP_CACHE_DIR: copy.privatePath('pip'),
        PIP_DISABLE_PIP_VERSION_CHECK: '1',
        PIP_NO_INPUT: '1',
        PIP_REQUIRE_VIRTUALENV: '0',
        PIP_USER: '0',
      },
    }
  },

  raise,

  /** Only what has changed, ahead of the user's own packages, so that whichever Python a check starts finds it first. */
  async install(copy, changes, {env}) {
    const target = copy.privatePath('python')
    for (const {path, before} of changes.filter((change) => !change.path.endsWith('.in'))) {
      const had = new Set(requirementsIn(path, before ? textOf(before.bytes) : '').requirements.map(({text}) => text))
      const all = await flatten(path, copy)
      const own = requirementsIn(path, (await copy.read(path)) ?? '').requirements
      const changed = {
        ...all,
        requirements: own.filter(({text}) => !had.has(text)),
        constraints: [...all.requirements, ...all.constraints],
      }
      await copy.run([...pipArgs(changed, copy), '--upgrade', `--target=${target}`, ...pythonVersionArgs(copy)])
    }
    return {env: {PYTHONPATH: env.PYTHONPATH ? target + delimiter + env.PYTHONPATH : target}}
  },
}

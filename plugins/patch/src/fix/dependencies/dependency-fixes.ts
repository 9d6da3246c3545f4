// Fixes a vulnerable dependency by having its package manager raise it.
import {posix} from 'node:path'
import {CliError, isCliError, messageOf, oneLine, type RunContext, styled} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {folderOf, formatOf, isMajorJump} from '@terminal221b/kit/dependencies'
import {groupBy} from '@terminal221b/kit/findings'
import {withWorktree, type Worktree} from '@terminal221b/kit/git'
import {listWorkspace} from '@terminal221b/kit/scanning'
import {BOM, decodeExact, encodeExact} from '../../diff/text.ts'
import {openDraft} from '../../gate/gate.ts'
import type {GateOptions} from '../../gate/options.ts'
import type {FileChange} from '../../plan/plan.ts'
import type {Fix, FixSource} from '../fix.ts'
import type {Manager, Project, Raised, Upgrade} from './manager.ts'
import {ProjectCopy, textOf} from './project-copy.ts'
import {type Outcomes, packageOf, raiseAll, upgradeFor} from './raise-all.ts'

/** A project, with all its findings and the fixes that it was found to have. */
interface ProjectFixes {
  readonly project: Project
  readonly known: readonly Finding[]
  readonly upgrades: Map<Fix, Upgrade>
  /** By the summaries of the fixes that they hold. */
  readonly changes: Map<string, FileChange[]>
}

const MANAGERS: Record<string, () => Promise<Manager>> = {
  npm: async () => (await import('./npm.ts')).npm,
  pip: async () => (await import('./pip.ts')).pip,
  go: async () => (await import('./go.ts')).go,
  cargo: async () => (await import('./cargo.ts')).cargo,
}

/** These come from a project and a database, and reach a command line. */
const PLAIN_WORD = /^[@\w][\w@/.+!~-]*$/

const keyOf = (fixes: readonly Fix[]): string => fixes.map(({summary}) => summary).join('\n')

function announce(doing: string, {folder, manager}: Project, {terminal}: RunContext): void {
  const where = folder && ` in ${oneLine(folder)}`
  terminal.note(styled('dim', `${doing}${where} with ${manager.name}, on a copy. Only this step has the network.\n`))
}

/** With the encoding, mark and line ends that the file had. */
function likeOriginal(original: Buffer, text: string): Buffer {
  const was = decodeExact(original)
  const isCrlf = was.text.includes('\r\n') && !/(?<!\r)\n/.test(was.text)
  return encodeExact(
    (was.text.startsWith(BOM) ? BOM : '') + (isCrlf ? text.replace(/\r?\n/g, '\r\n') : text),
    was.encoding,
  )
}

async function attempt(
  {project, known}: ProjectFixes,
  upgrades: readonly Upgrade[],
  options: GateOptions,
  context: RunContext,
): Promise<Outcomes & {changes: FileChange[]}> {
  const draft = openDraft(options, context)
  const paths = new Map<string, string>()
  for (const name of project.files) paths.set(name, await draft.open(project.folder + name))
  announce('Raising dependencies', project, context)
  return withWorktree(context, {needs: [...paths.values()]}, async (worktree) => {
    const copy = new ProjectCopy(project, worktree, options, context)
    for (const [name, path] of paths) {
      const state = draft.get(path)
      copy.write(name, state && textOf(state.bytes))
    }
    const outcomes = await raiseAll(upgrades, known, project.manager, copy, context)
    for (const [name, path] of outcomes.raised.size > 0 ? paths : []) {
      const text = await copy.read(name)
      const state = draft.get(path) ?? draft.emptyFile()
      if (text !== undefined) draft.set(path, {...state, bytes: likeOriginal(state.bytes, text)})
    }
    return {...outcomes, changes: draft.changes()}
  })
}

function fixOf(findings: readonly Finding[], {name, from, to}: Upgrade, {version, caveats = []}: Raised): Fix {
  const isMajor = isMajorJump(from, version ?? to)
  const jump = `${name} ${version ?? to} is a new major version, and may break code that was written for ${from}.`
  const caveat = [...new Set([...(isMajor ? [jump] : []), ...caveats])].join(' ')
  return {findings, summary: `Raise ${name} from ${from} to ${version ?? `${to} or later`}`, ...(caveat && {caveat})}
}

async function projectOf(list: string, context: RunContext): Promise<Project> {
  const {manager: name = 'its package manager'} = formatOf(list) ?? {}
  const manager = await MANAGERS[name]?.()
  if (!manager) throw new Error(`Only npm, pip, Go and Cargo can be run. Raise it with ${name}.`)
  if (context.workspace.remote) throw new Error('A package manager is not run over SSH.')
  if (!context.processes.find(manager.program)) throw new Error(`${manager.program} is not on PATH.`)
  const folder = folderOf(list)
  const {files} = await listWorkspace(context, {paths: [folder || '.']})
  return {
    manager,
    folder,
    files: manager.files(
      files.map((path) => path.slice(folder.length)),
      folder,
    ),
  }
}

/** Tries all of one project's upgrades, and says in `left` why any failed. */
async function workOn(
  targets: readonly Finding[],
  left: Map<Finding, string>,
  options: GateOptions,
  context: RunContext,
): Promise<ProjectFixes> {
  const project = await projectOf(targets[0]?.path ?? '', context)
  const lists = new Set(project.files.map((name) => project.folder + name))
  const known = (options.findings ?? targets).filter((each) => each.package && lists.has(each.path))
  const work: ProjectFixes = {project, known, upgrades: new Map(), changes: new Map()}
  const byPackage = groupBy(known, packageOf)
  // Raising what the project asks for often raises the rest.
  const directFirst = targets.toSorted((a, b) => Number(!a.package?.direct) - Number(!b.package?.direct))
  const wanted = new Map<Upgrade, Finding[]>()
  for (const [key, findings] of groupBy(directFirst, packageOf)) {
    const upgrade = upgradeFor(byPackage.get(key) ?? findings)
    if (upgrade && Object.values(upgrade).every((word) => PLAIN_WORD.test(word))) wanted.set(upgrade, findings)
    else for (const finding of findings) left.set(finding, 'Its name or version is not one that a registry could have.')
  }
  while (wanted.size > 0) {
    const {raised, reasons, changes} = await attempt(work, [...wanted.keys()], options, context)
    for (const [upgrade, reason] of reasons) {
      for (const finding of wanted.get(upgrade) ?? []) left.set(finding, reason)
      wanted.delete(upgrade)
    }
    // The changes hold one that turned out to be unsafe.
    if (raised.size > wanted.size) continue
    for (const [upgrade, how] of raised) work.upgrades.set(fixOf(wanted.get(upgrade) ?? [], upgrade, how), upgrade)
    work.changes.set(keyOf([...work.upgrades.keys()]), changes)
    break
  }
  return work
}

/** A lock file cannot be split by fix, so a new choice of fixes runs the manager again. */
async function changesOf(
  work: ProjectFixes,
  chosen: readonly Fix[],
  options: GateOptions,
  context: RunContext,
): Promise<FileChange[]> {
  const own = [...work.upgrades].filter(([fix]) => chosen.includes(fix))
  if (own.length === 0) return []
  const key = keyOf(own.map(([fix]) => fix))
  const changes =
    work.changes.get(key) ??
    (
      await attempt(
        work,
        own.map(([, upgrade]) => upgrade),
        options,
        context,
      )
    ).changes
  work.changes.set(key, changes)
  return changes
}

async function install(
  projects: readonly Project[],
  changes: readonly FileChange[],
  worktree: Worktree,
  options: GateOptions,
  context: RunContext,
): Promise<Worktree['place']> {
  let {place} = worktree
  for (const project of projects) {
    const {folder, files, manager} = project
    const own = files.flatMap((path) => changes.flatMap((each) => (each.path === folder + path ? {...each, path} : [])))
    if (own.length === 0) continue
    announce('Installing the new versions for the check', project, context)
    const copy = new ProjectCopy(project, {...worktree, place}, options, context)
    const {env, replaces} = await manager.install(copy, own, context)
    const replaced = replaces ? files.map((name) => posix.join(place.cwd, folder, folderOf(name), replaces)) : []
    place = {...place, env: {...place.env, ...env}, mounts: place.mounts.filter(({path}) => !replaced.includes(path))}
  }
  return place
}

/** Once the fixes have been offered, a manager's failure is no longer one finding's reason. */
function failing(what: string, {signal}: RunContext): (error: unknown) => never {
  return (error) => {
    signal.throwIfAborted()
    throw isCliError(error) ? error : new CliError('program_failed', `${what} ${messageOf(error)}`)
  }
}

export const dependencyFixes: FixSource = async (targets, options, context) => {
  const left = new Map<Finding, string>()
  const ours = targets.filter((finding) => finding.kind === 'dependency' && finding.package)
  for (const finding of ours) if (!finding.package?.fixedIn) left.set(finding, 'No version that fixes it is known.')
  const byProject = groupBy(
    ours.filter((finding) => !left.has(finding)),
    ({path}) => `${formatOf(path)?.manager} ${folderOf(path)}`,
  )
  const works: ProjectFixes[] = []
  for (const findings of byProject.values()) {
    try {
      works.push(await workOn(findings, left, options, context))
    } catch (error) {
      context.signal.throwIfAborted()
      for (const finding of findings) left.set(finding, messageOf(error))
    }
  }
  return {
    fixes: works.flatMap(({upgrades}) => [...upgrades.keys()]),
    left,
    async changesFor(fixes) {
      const changes: FileChange[] = []
      const fail = failing('The dependencies could not be raised again.', context)
      for (const work of works) changes.push(...(await changesOf(work, fixes, options, context).catch(fail)))
      return changes
    },
    prepareCheck(changes, worktree) {
      const projects = works.map(({project}) => project)
      const fail = failing('The new versions could not be installed for the check.', context)
      return install(projects, changes, worktree, options, context).catch(fail)
    },
  }
}

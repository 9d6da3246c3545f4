// Raises some of one project's dependencies, until none of the new versions has a known flaw.
import {messageOf, oneLine, type RunContext, styled} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {canonicalName, compareVersions} from '@terminal221b/kit/dependencies'
import {groupBy} from '@terminal221b/kit/findings'
import {scanContents} from '@terminal221b/kit/scanning'
import type {Manager, Raised, Upgrade} from './manager.ts'
import type {ProjectCopy} from './project-copy.ts'

export interface Outcomes {
  readonly raised: Map<Upgrade, Raised>
  readonly reasons: Map<Upgrade, string>
}

const MAX_ROUNDS = 6

const nameOf = ({package: own}: Finding): string => canonicalName(own?.ecosystem ?? '', own?.name ?? '')

export const packageOf = (finding: Finding): string => `${nameOf(finding)} ${finding.package?.version}`

/** For the findings of one version of a package: past the last of their fixes. */
export function upgradeFor(findings: readonly Finding[]): Upgrade | undefined {
  const {name = '', version = ''} = findings[0]?.package ?? {}
  const to = findings
    .flatMap((finding) => finding.package?.fixedIn ?? [])
    .sort(compareVersions)
    .at(-1)
  return to === undefined ? undefined : {name, from: version, to}
}

async function textsOf(copy: ProjectCopy): Promise<(readonly [string, string | undefined])[]> {
  return Promise.all(copy.project.files.map(async (name) => [name, await copy.read(name)] as const))
}

/** One upgrade may unblock another, so those that fail are tried again while any gets through. */
async function raiseEach(
  upgrades: readonly Upgrade[],
  manager: Manager,
  copy: ProjectCopy,
  context: RunContext,
): Promise<Outcomes> {
  const outcomes: Outcomes = {raised: new Map(), reasons: new Map()}
  /** How many had been raised when each was last tried. */
  const triedAt = new Map<Upgrade, number>()
  const isDue = (upgrade: Upgrade): boolean =>
    !outcomes.raised.has(upgrade) && triedAt.get(upgrade) !== outcomes.raised.size
  for (let due = upgrades; due.length > 0; due = upgrades.filter(isDue)) {
    for (const upgrade of due) {
      if (!triedAt.has(upgrade))
        context.terminal.note(styled('dim', `  ${oneLine(`${upgrade.name} ${upgrade.from}`)}\n`))
      triedAt.set(upgrade, outcomes.raised.size)
      const before = await textsOf(copy)
      try {
        outcomes.raised.set(upgrade, await manager.raise(upgrade, copy))
        outcomes.reasons.delete(upgrade)
      } catch (error) {
        context.signal.throwIfAborted()
        for (const [name, text] of before) copy.write(name, text)
        outcomes.reasons.set(upgrade, messageOf(error))
      }
    }
  }
  return outcomes
}

/** What the scanners of the known findings say of the copy. */
async function rescan(copy: ProjectCopy, known: readonly Finding[], context: RunContext): Promise<Finding[]> {
  const {folder} = copy.project
  const contents = (await textsOf(copy)).flatMap(([name, text]) => (text ? [[folder + name, text] as const] : []))
  const scanners = new Set(known.flatMap((each) => [each, ...(each.alsoFoundBy ?? [])].map(({scanner}) => scanner)))
  const scan = await scanContents(context, contents, {with: [...scanners], only: 'dependency', suppress: false})
  const failed = scan.scanners.find(({status}) => status !== 'ran')
  if (failed) throw new Error(`${failed.id} could not check the new versions. ${failed.reason}`)
  return scan.findings
}

/**
 * A scan reports only the advisories of the present version. One that fixes those may have others, or bring a package
 * that does, so each round raises what the last brought in. An upgrade that ends on a new flaw gets a reason too.
 */
export async function raiseAll(
  upgrades: readonly Upgrade[],
  known: readonly Finding[],
  manager: Manager,
  copy: ProjectCopy,
  context: RunContext,
): Promise<Outcomes> {
  await manager.begin?.(copy)
  const {raised, reasons} = await raiseEach(upgrades, manager, copy, context)
  const seen = new Set(known.map(packageOf))
  const ledTo = ({name, from}: Pick<Upgrade, 'name' | 'from'>): [Upgrade, Raised][] =>
    [...raised].filter(([upgrade, {version}]) => upgrade.name === name && version === from)

  let now: Finding[] = []
  for (let round = 1; raised.size > 0; round++) {
    now = await rescan(copy, known, context)
    const next = [...groupBy(now, packageOf)].flatMap(([key, findings]) => {
      const upgrade = upgradeFor(findings)
      return upgrade && (!seen.has(key) || ledTo(upgrade).length > 0) ? upgrade : []
    })
    const further =
      round < MAX_ROUNDS ? (await raiseEach(next, manager, copy, context)).raised : new Map<Upgrade, Raised>()
    if (further.size === 0) break
    for (const [step, {version, caveats = []}] of further) {
      const own = ledTo(step)
      // Which upgrade brought a package in is not known, so the first one tells of it.
      const also = `${step.name} also goes to ${version ?? step.to}, since the upgrades brought in ${step.from}, which has a flaw.`
      for (const [upgrade, first] of own.length > 0 ? own : [...raised].slice(0, 1)) {
        const said = [...(first.caveats ?? []), ...(own.length > 0 ? [] : [also]), ...caveats]
        raised.set(upgrade, {version: own.length > 0 ? version : first.version, caveats: said})
      }
    }
  }

  const had = new Set(known.map((finding) => `${nameOf(finding)} ${finding.rule}`))
  for (const finding of now.filter((each) => !had.has(`${nameOf(each)} ${each.rule}`))) {
    const {name = '', version = ''} = finding.package ?? {}
    for (const [upgrade] of ledTo({name, from: version}))
      reasons.set(
        upgrade,
        `${name} ${version} would fix it but has ${finding.rule}, and no safe version could be reached.`,
      )
  }
  if (raised.size > 0) await manager.finish?.(copy)
  return {raised, reasons}
}

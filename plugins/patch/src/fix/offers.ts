import {CliError, type RunContext} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {GateOptions} from '../gate/options.ts'
import type {FileChange} from '../plan/plan.ts'
import {dependencyFixes} from './dependencies/dependency-fixes.ts'
import {type Fix, type FixSource, type Offer, worstFirst} from './fix.ts'
import {ruleFixes} from './rule-fixes.ts'

export const FIX_SOURCES: readonly FixSource[] = [ruleFixes, dependencyFixes]

/** Asked for the same fixes twice running, it works once: that may take a package manager. */
function partOf(offer: Offer): (chosen: ReadonlySet<Fix>) => Promise<FileChange[]> {
  let last: {fixes: readonly Fix[]; changes: FileChange[]} | undefined
  return async (chosen) => {
    const fixes = offer.fixes.filter((fix) => chosen.has(fix))
    if (fixes.length === 0) return []
    if (last?.fixes.length !== fixes.length || last.fixes.some((fix) => !chosen.has(fix))) {
      last = {fixes, changes: await offer.changesFor(fixes)}
    }
    return last.changes
  }
}

function requireWritable(changes: readonly FileChange[], {refuse}: GateOptions): void {
  const seen = new Set<string>()
  for (const {path} of changes) {
    const problem = seen.has(path) ? 'another fix changes it. Run patch fix again' : refuse?.(path)
    if (problem) throw new CliError('path_refused', `${path} may not be written: ${problem}.`)
    seen.add(path)
  }
}

/** What all the sources have, as one offer whose fixes are in order of severity. */
export async function gatherOffers(
  targets: readonly Finding[],
  options: GateOptions,
  context: RunContext,
): Promise<Offer> {
  const offers: Offer[] = []
  for (const source of FIX_SOURCES) offers.push(await source(targets, options, context))
  const parts = offers.map(partOf)
  const ranked = offers.flatMap(({fixes}) => fixes.map((fix) => ({fix, worst: fix.findings.toSorted(worstFirst)[0]})))
  return {
    fixes: ranked.sort((a, b) => (a.worst && b.worst ? worstFirst(a.worst, b.worst) : 0)).map(({fix}) => fix),
    left: new Map(offers.flatMap(({left}) => [...left])),
    async changesFor(fixes) {
      const chosen = new Set(fixes)
      let changes: FileChange[] = []
      for (const part of parts) changes = changes.concat(await part(chosen))
      requireWritable(changes, options)
      return changes
    },
    async prepareCheck(changes, worktree) {
      let {place} = worktree
      for (const offer of offers) place = (await offer.prepareCheck?.(changes, {...worktree, place})) ?? place
      return place
    },
  }
}

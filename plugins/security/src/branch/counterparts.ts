// Pairs a branch's findings with those of its base. Fingerprints would not do: an edit to a line changes them.
import type {Finding} from '@terminal221b/contracts/records/finding'
import {atLeast, type Excerpt, groupBy} from '@terminal221b/kit/findings'
import {inRange, lineBefore} from '@terminal221b/kit/line-changes'
import type {Changes} from './changes.ts'

export type Excerpts = ReadonlyMap<Finding, Excerpt>

/** What a formatter may add or take away. */
const LAYOUT = /[\s'"`;,()\\]/g

/** A secret's value, a package's version, or the matched code without its layout. It must not leave the scan. */
export function substanceOf({kind, rule, package: dependency}: Finding, excerpt: Excerpt): string {
  if (dependency) return JSON.stringify([rule, dependency.name, dependency.version])
  const isSecret = kind === 'secret'
  const matched = [excerpt.match, ...excerpt.rest].join('')
  return JSON.stringify([rule, matched.replace(isSecret ? /\s/g : LAYOUT, '')])
}

/** Where a finding is, in terms that both sides share. */
interface CommonLocation {
  readonly finding: Finding
  /** At the base. */
  readonly path: string
  readonly substance: string
  /** At the base, unless the branch edited it. */
  readonly line?: number
  /** The edit that it lies in. */
  readonly hunk?: number
  readonly inChangedFile: boolean
}

const isCode = ({finding}: CommonLocation): boolean => finding.kind === 'code'

/** Surest first. No key means that the finding cannot be paired this way. */
const PAIRINGS: readonly ((location: CommonLocation) => unknown[] | false)[] = [
  ({path, line, substance}) => line !== undefined && [path, line, substance],
  (location) =>
    isCode(location) && location.line !== undefined && [location.path, location.line, location.finding.rule],
  ({path, hunk, substance}) => hunk !== undefined && [path, hunk, substance],
  ({path, substance}) => [path, substance],
  ({inChangedFile, substance}) => inChangedFile && [substance],
  // A secret with another value is another secret, but code that was edited in place is the same code.
  (location) =>
    isCode(location) && location.hunk !== undefined && [location.path, location.hunk, location.finding.rule],
]

const found = (index: number): number | undefined => (index < 0 ? undefined : index)

/** For each finding of the branch that the base has too, the base's. */
export function counterpartsOf(head: Excerpts, base: Excerpts, {changed, deleted}: Changes): Map<Finding, Finding> {
  const byFormerPath = new Map([...changed.values()].map(({before, hunks}) => [before?.path, hunks]))
  for (const {path} of deleted) byFormerPath.set(path, [])

  const unpaired = new Set(
    Array.from(head, ([finding, excerpt]): CommonLocation => {
      const {path, line = 0} = finding
      const change = changed.get(path)
      const hunks = change?.hunks ?? []
      return {
        finding,
        // An added file may lie where a renamed one was.
        path: change ? (change.before?.path ?? `\0${path}`) : path,
        substance: substanceOf(finding, excerpt),
        line: lineBefore(line, hunks),
        hunk: found(hunks.findIndex(({after}) => inRange(line, after))),
        inChangedFile: change !== undefined,
      }
    }),
  )
  const spare = new Set(
    Array.from(base, ([finding, excerpt]): CommonLocation => {
      const {path, line = 0} = finding
      const hunk = found(byFormerPath.get(path)?.findIndex(({before}) => inRange(line, before)) ?? -1)
      return {
        finding,
        path,
        substance: substanceOf(finding, excerpt),
        line,
        hunk,
        inChangedFile: byFormerPath.has(path),
      }
    }),
  )

  const counterparts = new Map<Finding, Finding>()
  for (const pairing of PAIRINGS) {
    const keyOf = (location: CommonLocation): string => JSON.stringify(pairing(location))
    const waiting = groupBy([...spare].filter(pairing), keyOf)
    for (const location of unpaired) {
      const counterpart = waiting.get(keyOf(location))?.shift()
      if (!counterpart) continue
      counterparts.set(location.finding, counterpart.finding)
      unpaired.delete(location)
      spare.delete(counterpart)
    }
  }
  return counterparts
}

const waysTo = ({trace, traceCount}: Finding): number => traceCount ?? (trace ? 1 : 0)

/** What the branch did to a finding that the base has too, if that makes it the branch's own. */
export function worsening(now: Finding, then: Finding, {changed}: Changes): string | undefined {
  if (!atLeast(then.severity, now.severity)) return `It was ${then.severity} before this branch.`
  const runsThroughChange = now.trace?.some(({path, line}) =>
    changed.get(path)?.hunks.some(({after}) => inRange(line, after)),
  )
  return waysTo(now) > waysTo(then) && runsThroughChange ? 'This branch adds a way to reach it.' : undefined
}

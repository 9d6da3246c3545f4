import {CliError} from '@terminal221b/contracts'
import {type Hunk, newSide, oldSide} from '../diff/model.ts'
import {alreadyApplied, manyPlaces, type Mask, type NamedHunk, noPlace} from './conflicts.ts'
import {withRegularDrift} from './indentation.ts'
import {indentOf, MATCH_LEVELS, type MatchLevel, type Target} from './target.ts'

export interface Location extends NamedHunk {
  readonly at: number
  readonly level: MatchLevel
  /** What told this place from others that fit as well, if not the hunk's own line number. */
  readonly chosenBy?: string
}

interface Search extends NamedHunk {
  readonly level: MatchLevel
  readonly positions: readonly number[]
}

const oldTexts = (hunk: Hunk): string[] => oldSide(hunk).map((line) => line.text)

function search(named: NamedHunk, target: Target, mask: Mask): Search {
  const {hunk, name} = named
  const wanted = oldTexts(hunk)
  for (const level of MATCH_LEVELS) {
    let positions = target.find(wanted, level)
    if (positions.length === 0) continue
    if (level === 'indentation' && positions.length > 1) {
      const regular = withRegularDrift(hunk, positions, target)
      if (regular.length > 0) positions = regular
    }
    // Drift in white space can make a hunk the twin of some other passage than the one its line number means.
    const stated = hunk.statedAt
    if (stated !== undefined && !positions.includes(stated) && target.fits(wanted, stated, 'indentation')) {
      throw manyPlaces(
        name,
        [...positions, stated].sort((a, b) => a - b),
      )
    }
    return {...named, level, positions}
  }
  throw noPlace(named, target, mask)
}

/** Whether the nearest line above that starts a definition as far out as the heading's is the heading. */
function headed(heading: string, positions: readonly number[], target: Target): number[] {
  const starts = target.lines.flatMap((line, at) => (line.trimStart().startsWith(heading) ? [at] : []))
  const [start] = starts
  if (start === undefined || starts.length > 1) return []
  const depth = indentOf(target.text(start)).length
  const isNextDefinition = (line: string, at: number): boolean =>
    at > start && indentOf(line).length <= depth && /^\s*[\w$]/.test(line)
  const end = target.lines.findIndex(isNextDefinition)
  return positions.filter((at) => at >= start && (end === -1 || at <= end))
}

/** Picks among the places of one hunk, going by its header and by the nearest hunks that fit one place only. */
function choose(
  found: Search,
  neighbours: readonly (Search | undefined)[],
  inOrder: boolean,
  target: Target,
): Location {
  const {hunk, positions, level} = found
  const offsets = neighbours.flatMap((other) =>
    other?.hunk.statedAt === undefined ? [] : [(other.positions[0] ?? 0) - other.hunk.statedAt],
  )
  const byNumber = (offset: number): boolean =>
    offsets.length === 0 ? offset === 0 : offsets.includes(offset) || (offset === 0 && hunk.counted)
  const [above = -1, below = Infinity] = neighbours.map((other) => other?.positions[0])
  const endsFile = hunk.lines.some((line) => line.ending === '')
  const clues: [string | undefined, () => number[]][] = [
    [undefined, () => positions.filter((at) => hunk.statedAt !== undefined && byNumber(at - hunk.statedAt))],
    [
      'the end of the file',
      () => positions.filter((at) => endsFile && at + oldSide(hunk).length === target.lines.length),
    ],
    ['its heading', () => (hunk.heading ? headed(hunk.heading, positions, target) : [])],
    ['the order of the hunks', () => positions.filter((at) => inOrder && at > above && at < below)],
  ]
  // A hunk that is wrong about indentation is not trusted about anything else.
  for (const [chosenBy, clue] of level === 'indentation' ? [] : clues) {
    const [at, another] = clue()
    if (at !== undefined && another === undefined) return {...found, at, chosenBy}
  }
  throw manyPlaces(found.name, positions)
}

/** With no context on one side, an insertion still fits once it has been made. */
function refuseRepeat({hunk, name, at}: Location, target: Target): void {
  if (hunk.lines.some((line) => line.kind === '-') || oldSide(hunk).length === 0) return
  const result = newSide(hunk).map((line) => line.text)
  const start = at - hunk.lines.findIndex((line) => line.kind === ' ')
  const isOneSided = hunk.lines[0]?.kind === '+' || hunk.lines.at(-1)?.kind === '+'
  if (isOneSided && target.fits(result, start, 'exact')) throw alreadyApplied(name, start)
}

/** An insertion with no context has only its line number, which is believed only if all the others are true. */
function byNumberAlone(named: NamedHunk, numbersHold: boolean, target: Target): Location {
  const {statedAt, counted} = named.hunk
  if (target.lines.length === 0) return {...named, at: 0, level: 'exact'}
  if (numbersHold && counted && statedAt !== undefined && statedAt <= target.lines.length) {
    return {...named, at: statedAt, level: 'exact', chosenBy: 'its line number alone'}
  }
  throw new CliError('patch_conflict', `${named.name} has no unchanged or removed line to show where it goes.`, [
    'Add a few unchanged lines around the change.',
  ])
}

/** Finds the one place of each hunk, or throws `patch_conflict`. */
export function locateHunks(hunks: readonly NamedHunk[], target: Target, mask: Mask): Location[] {
  const anchored = hunks.filter(({hunk}) => oldSide(hunk).length > 0)
  const numbersHold = anchored.every(({hunk}) => target.fits(oldTexts(hunk), hunk.statedAt ?? -1, 'exact'))
  const locations = numbersHold
    ? anchored.map((named): Location => ({...named, at: named.hunk.statedAt ?? 0, level: 'exact'}))
    : byContent(
        anchored.map((named) => search(named, target, mask)),
        target,
      )
  for (const location of locations) refuseRepeat(location, target)
  const located = new Map(locations.map((location) => [location.hunk, location]))
  return hunks.map((named) => located.get(named.hunk) ?? byNumberAlone(named, numbersHold, target))
}

function byContent(searches: readonly Search[], target: Target): Location[] {
  const certain = searches.filter(({positions}) => positions.length === 1)
  const inOrder = certain.every(({positions}, index) => (positions[0] ?? 0) > (certain[index - 1]?.positions[0] ?? -1))
  let passed = 0
  return searches.map((found) => {
    if (found !== certain[passed]) return choose(found, [certain[passed - 1], certain[passed]], inOrder, target)
    passed++
    return {...found, at: found.positions[0] ?? 0}
  })
}

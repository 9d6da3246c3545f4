// One order for semantic versions, PEP 440's and Maven's, which agree on all that advisories use.

/** A word before the release ranks below it. Any other word is taken for a pre-release too. */
const RANKS: Record<string, number> = {
  ...{dev: -9, a: -8, alpha: -8, b: -7, beta: -7, m: -6, milestone: -6, c: -3, cr: -3, rc: -3, snapshot: -2},
  ...{final: 0, ga: 0, release: 0, jre: 0, android: 0, post: 1, sp: 1, patch: 1},
}
const OTHER_WORD = -5

interface Version {
  readonly epoch: number
  readonly release: readonly number[]
  readonly stage: number
  readonly rest: readonly string[]
}

function parsed(version: string): Version {
  const [, epoch = '0', release = '', suffix = ''] = /^v?(?:(\d+)!)?(\d+(?:\.\d+)*)?([^+]*)/i.exec(version) ?? []
  const rest = suffix.toLowerCase().match(/\d+|[a-z]+/g) ?? []
  const [word] = rest
  const stage = word === undefined ? 0 : /^\d/.test(word) ? -10 : Object.hasOwn(RANKS, word) ? RANKS[word] : OTHER_WORD
  return {epoch: Number(epoch), release: release.split('.').map(Number), stage: stage ?? 0, rest}
}

function byParts<Part>(a: readonly Part[], b: readonly Part[], compare: (a?: Part, b?: Part) => number): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const order = compare(a[index], b[index])
    if (order !== 0) return order
  }
  return 0
}

const byIdentifier = (a = '', b = ''): number =>
  /^\d+$/.test(a) && /^\d+$/.test(b) ? Number(a) - Number(b) : a < b ? -1 : Number(a > b)

export function compareVersions(first: string, second: string): number {
  const a = parsed(first)
  const b = parsed(second)
  return (
    a.epoch - b.epoch ||
    byParts(a.release, b.release, (x = 0, y = 0) => x - y) ||
    a.stage - b.stage ||
    (a.stage === 0 ? 0 : byParts(a.rest, b.rest, byIdentifier))
  )
}

export const isPrerelease = (version: string): boolean => parsed(version).stage < 0

/** The lowest of the versions that are higher than `floor`. */
export function lowestAbove(floor: string, versions: readonly string[]): string | undefined {
  return versions.filter((version) => compareVersions(version, floor) > 0).sort(compareVersions)[0]
}

/** Whether the step may break its users, by semantic versioning: below 1.0, the second number is the major one. */
export function isMajorJump(from: string, to: string): boolean {
  const a = parsed(from).release
  const b = parsed(to).release
  return a[0] !== b[0] || (a[0] === 0 && a[1] !== b[1])
}

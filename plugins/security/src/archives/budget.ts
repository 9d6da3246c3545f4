import {grouped} from '@terminal221b/contracts'
import {formatBytes, MB} from '@terminal221b/kit/text'
import {Unreadable} from './member.ts'

export interface ArchiveLimits {
  readonly maxArchiveDepth?: number
  /** In MB. */
  readonly maxArchiveSize?: number
}

const DEFAULT_DEPTH = 8
const MAX_ENTRIES = 500_000
/** Real files seldom shrink twentyfold and a bomb does a thousandfold, so it is stopped long before a large image is. */
const USUAL_SIZE = {base: 256 * MB, perByteRead: 100, most: 32_768 * MB}

/** Stops the reading of the outermost archive. The message is the reason that the report gives. */
export class LimitReached extends Error {}

const pastSize = (limit: number): string =>
  `expands past the limit of ${formatBytes(Math.floor(limit / MB) * MB)} (--max-archive-size)`

/** What one outermost archive may cost, with all that is nested in it. */
export class Budget {
  readonly #limits: ArchiveLimits
  #read = 0
  #expanded = 0
  #entries = 0

  constructor(limits: ArchiveLimits) {
    this.#limits = limits
  }

  /** Counts bytes of the outermost archive itself. */
  read(bytes: number): void {
    this.#read += bytes
  }

  expand(bytes: number): void {
    const limit = this.#sizeLimit(this.#read)
    if ((this.#expanded += bytes) > limit) throw new LimitReached(pastSize(limit))
  }

  /** Refuses a member by the size that it declares, so that the others can still be read. */
  expect(bytes: number, compressed: number): void {
    const limit = this.#sizeLimit(this.#read + compressed)
    if (bytes > limit) throw new Unreadable(pastSize(limit))
  }

  addEntry(): void {
    this.expectEntries(1)
    this.#entries++
  }

  expectEntries(count: number): void {
    if (this.#entries + count > MAX_ENTRIES) throw new LimitReached(`more than ${grouped(MAX_ENTRIES)} entries`)
  }

  /** The outermost archive is at depth 1. */
  enter(depth: number): void {
    const {maxArchiveDepth = DEFAULT_DEPTH} = this.#limits
    if (depth > maxArchiveDepth)
      throw new Unreadable(`nested past the depth limit of ${maxArchiveDepth} (--max-archive-depth)`)
  }

  #sizeLimit(read: number): number {
    const {maxArchiveSize} = this.#limits
    const {base, perByteRead, most} = USUAL_SIZE
    return maxArchiveSize ? maxArchiveSize * MB : Math.min(base + perByteRead * read, most)
  }
}

// A baseline of release 0.1.0 has no severities, so only git can tell whether a finding has grown worse since.
import {resolve} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {indexEnvironment, parseRawDiff, RAW_DIFF} from '../git/changes.ts'
import {tryGit} from '../git/queries.ts'
import {decodeText} from '../text/decode.ts'
import {bareLines, hunksBetween, lineBefore} from '../text/line-changes.ts'
import {MB} from '../text/sizes.ts'
import type {BaselineEntry} from './baseline.ts'
import {type OpenSource, wholeText} from './excerpts.ts'

const MAX_FILE_BYTES = 16 * MB
/** A line of `git blame -l -s`: the commit, then the text. */
const BLAMED = /^(\w{40,64}) .*$/gm
const FINGERPRINT = /"fingerprint":\s*"([^"]+)"/g

function remembered<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make()
  known.set(key, value)
  return value
}

/** Tells whether the lines of a trace were there when a baseline's entry was committed. */
export class TraceDating {
  readonly #baselineFile: string
  readonly #context: RunContext
  #commits: Promise<Map<string, string>> | undefined
  readonly #formerPaths = new Map<string, Promise<Map<string, string | undefined>>>()
  readonly #lineTests = new Map<string, Promise<(line: number) => boolean>>()

  constructor(baselineFile: string, context: RunContext) {
    this.#baselineFile = resolve(baselineFile)
    this.#context = context
  }

  async ageOf(finding: Finding, entry: BaselineEntry, open: OpenSource): Promise<'older' | 'newer' | 'unknown'> {
    const commit = (await (this.#commits ??= this.#commitsOfEntries())).get(entry.fingerprint)
    if (!commit) return 'unknown'
    for (const {path, line} of finding.trace ?? []) {
      const isOld = await remembered(this.#lineTests, `${commit}:${path}`, async () =>
        this.#lineTest(commit, path, (await wholeText(open(finding, path), MAX_FILE_BYTES)) ?? ''),
      )
      if (!isOld(line)) return 'newer'
    }
    return 'older'
  }

  /** Each entry's own commit, since a later edit to the baseline accepts nothing about the others. */
  async #commitsOfEntries(): Promise<Map<string, string>> {
    const blame = ['blame', '-l', '-s', '-w', '--root', '--no-textconv', '--ignore-revs-file=', 'HEAD']
    const blamed = await this.#ask(...blame, '--', this.#baselineFile)
    // A shallow clone blames its first commit for everything older.
    const isShallow = (await this.#ask('rev-parse', '--is-shallow-repository')).startsWith('true')
    const edges = isShallow ? await this.#ask('rev-list', '--max-parents=0', 'HEAD', '--') : ''
    const commits = new Map<string, string>()
    for (const [text, commit = ''] of blamed.matchAll(BLAMED)) {
      if (edges.includes(commit)) continue
      for (const [, fingerprint = ''] of text.matchAll(FINGERPRINT)) commits.set(fingerprint, commit)
    }
    return commits
  }

  async #lineTest(commit: string, path: string, text: string): Promise<(line: number) => boolean> {
    const formerPaths = await remembered(this.#formerPaths, commit, async () => {
      const changes = parseRawDiff(await this.#run(['diff-index', '--cached', ...RAW_DIFF, commit, '--']))
      return new Map(changes.map(({path, from}) => [path, from]))
    })
    const then = bareLines(await this.#ask('cat-file', 'blob', `${commit}:./${formerPaths.get(path) ?? path}`))
    const now = bareLines(text)
    const hunks = hunksBetween(then, now)
    const copies = (lines: string[], line: number): number => lines.filter((other) => other === now[line - 1]).length
    // A line that has only moved is no newer, but one more copy of it is.
    return (line) => lineBefore(line, hunks) !== undefined || copies(now, line) <= copies(then, line)
  }

  async #run(args: readonly string[]): Promise<Uint8Array> {
    return (await tryGit(this.#context, args, {env: indexEnvironment(this.#context.env)})).stdout
  }

  async #ask(...args: string[]): Promise<string> {
    return decodeText(await this.#run(args))
  }
}

import {existsSync} from 'node:fs'
import {type Command, lines, oneLine} from '@terminal221b/contracts'
import type {HistoryDirsInput, HistoryDirsResult, RankedDirectory} from '@terminal221b/contracts/commands/history-dirs'
import {table} from '@terminal221b/kit/terminal'
import {localTime} from '@terminal221b/kit/text'
import {withIndex} from '../history/database.ts'
import {synchronise} from '../history/indexer.ts'
import {fromHome} from '../timeline/wording.ts'

interface DirectoryUse {
  readonly path: string
  readonly at: number
}

const HALF_LIFE_MS = 14 * 86_400_000

function ranked(uses: readonly DirectoryUse[]): RankedDirectory[] {
  const byPath = new Map<string, RankedDirectory>()
  const now = Date.now()
  for (const {path, at} of uses) {
    const {score = 0, sessions = 0} = byPath.get(path) ?? {}
    const weight = 0.5 ** (Math.max(0, now - at) / HALF_LIFE_MS)
    byPath.set(path, {path, score: score + weight, sessions: sessions + 1, lastUsedAt: new Date(at).toISOString()})
  }
  return [...byPath.values()].sort((a, b) => b.score - a.score)
}

const command: Command<HistoryDirsInput, HistoryDirsResult> = {
  async run({words = [], all, limit}, context) {
    const uses = await withIndex(context, false, async (database) => {
      await synchronise(database, context)
      return database.prepare("SELECT path, at FROM visits WHERE path <> '' ORDER BY at").all() as DirectoryUse[]
    })
    const directories = ranked(uses)
      .filter(({path}) => words.every((word) => path.toLowerCase().includes(word.toLowerCase())))
      .filter(({path}) => all || path.includes('://') || existsSync(path))
    return {directories: directories.slice(0, limit)}
  },
  render({directories}, {plain}, context) {
    if (plain) return lines(directories.map(({path}) => oneLine(path)))
    if (directories.length === 0) return lines(['No folder matches.'])
    const rows = directories.map(({path, score, sessions, lastUsedAt}) => [
      score.toFixed(2),
      String(sessions),
      localTime(lastUsedAt).slice(0, 16),
      fromHome(path, context.directories.home),
    ])
    return table(['Score', 'Sessions', 'Last used', 'Folder'], rows)
  },
  // `cd "$(…)"` must be able to tell that there was nothing.
  outcome: ({directories}, {plain}) => (plain && directories.length === 0 ? 'refused' : 'done'),
}

export default command

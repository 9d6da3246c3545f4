import {statSync} from 'node:fs'
import {join} from 'node:path'
import {counted, type RunContext} from '@terminal221b/contracts'
import {advisoryDatabase, findCompiler, trivyCache} from '@terminal221b/kit/analyzers'
import {archiveOf, ECOSYSTEMS, STALE_DAYS as OSV_STALE_DAYS, UPDATE_COMMAND} from '@terminal221b/kit/dependencies'
import {note, ok, problem, type Verdict} from './checkup.ts'

const DAY_MS = 86_400_000
const STALE_DAYS = 30

/** `marker` must exist. A refresh changes it, or else `stamp`. */
function database(program: string, refresh: string, marker: string, stamp = marker, staleDays = STALE_DAYS): Verdict {
  const [marked, stamped] = [marker, stamp].map((path) => statSync(path, {throwIfNoEntry: false}))
  if (!marked) return problem(`${program} has no database: ${marker} does not exist.`, refresh)
  const days = Math.floor((Date.now() - Math.max(marked.mtimeMs, stamped?.mtimeMs ?? 0)) / DAY_MS)
  const detail = `${program}, with a database fetched ${days > 0 ? `${counted(days, 'day')} ago` : 'today'}`
  return days > staleDays ? problem(`${detail}.`, refresh) : ok(detail)
}

/** Goes by the newest, since a project needs only its own ecosystems. */
function osvDatabases(program: string, context: RunContext): Verdict {
  const archives = ECOSYSTEMS.flatMap((ecosystem) => archiveOf(ecosystem, context) ?? [])
  const [newest] = archives.sort((a, b) => a.days - b.days)
  const refresh = `Run: ${UPDATE_COMMAND}`
  return newest
    ? database(program, refresh, newest.path, newest.path, OSV_STALE_DAYS)
    : problem(`${program} has no database.`, refresh)
}

export async function checkAnalyzer(name: string, context: RunContext): Promise<Verdict> {
  const program = context.processes.find(name)
  if (!program) return note('Not installed. Optional; see: terminal221b setup plan')
  switch (name) {
    case 'trivy':
      return database(program, 'Run: trivy fs --download-db-only', join(trivyCache(context), 'db/trivy.db'))
    case 'cargo-audit': {
      const folder = advisoryDatabase(context)
      const refresh = 'Run cargo audit in a Rust project of your own.'
      return database(program, refresh, join(folder, 'crates'), join(folder, '.git/FETCH_HEAD'))
    }
    case 'osv-scanner':
      return osvDatabases(program, context)
    case 'slither':
      return ok(`${program}, compiling with ${await findCompiler(context)}`)
    default:
      return ok(program)
  }
}

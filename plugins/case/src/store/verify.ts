import {join} from 'node:path'
import {setImmediate} from 'node:timers/promises'
import type {CaseStoreVerifyResult} from '@terminal221b/contracts/commands/case-store-verify'
import {checkChain} from './chain.ts'
import {entryPath, namesIn, objectName, objectPath, revisionLabel, revisionNumber, type Store} from './layout.ts'
import {Ledger} from './ledger.ts'
import {headOf} from './log.ts'
import {keyRingOf, readManifest} from './manifest.ts'
import {readLogged, revisionAuditor} from './revisions.ts'

const TEMPORARY = /^(manifest\.json|retention\.json|sha256-[0-9a-f]{64})\.\d+$|(^|\.)tmp($|[.-])/

/** What is on disk that the log does not account for. None of it is ever served. */
function* leftovers(store: Store, ledger: Ledger): Generator<string> {
  const unfinished = ledger.unfinishedPurges()
  for (const one of unfinished)
    yield `The purge of ${revisionLabel(one)} was interrupted. \`case store retention\` finishes it.`
  const objects = new Set([...ledger.keptDigests(), ...unfinished.map(({digest}) => digest)].map(objectName))

  function* strays(folder: string, describe: (name: string) => string | undefined): Generator<string> {
    for (const name of namesIn(join(store.root, folder))) {
      const what = TEMPORARY.test(name) ? 'is a leftover temporary file' : !name.startsWith('.') && describe(name)
      if (what) yield `${join(folder, name)} ${what}.`
    }
  }
  // Other files of the product share the default root.
  yield* strays('', () => undefined)
  yield* strays('objects', (name) => (objects.has(name) ? undefined : 'belongs to no logged revision'))
  for (const entry of namesIn(entryPath(store, '')).filter((name) => !name.startsWith('.'))) {
    yield* strays(join('bundles', entry), (name) => {
      const revision = revisionNumber(name)
      if (revision === undefined) return 'is not a revision'
      const label = revisionLabel({entry, revision})
      return ledger.kept.has(label) || ledger.purged.has(label)
        ? undefined
        : 'was never logged, so it is not vouched for'
    })
  }
}

export async function verifyStore(store: Store, baseDir: string, notedHead?: string): Promise<CaseStoreVerifyResult> {
  const unusable: string[] = []
  const keys = keyRingOf(readManifest(store.root), (problem) => unusable.push(`Unusable ${problem}`))
  const ledger = new Ledger(store)
  const chain = checkChain(ledger.lines, notedHead)
  const problems = [...unusable, ...chain.problems, ...ledger.problems]
  const head = headOf(ledger.lines)
  if (!head && (keys.size > 0 || namesIn(entryPath(store, '')).length > 0))
    problems.push('The log is missing or empty.')
  for (const [keyId, line] of ledger.revocations) {
    if (keys.get(keyId)?.revoked === false) {
      problems.push(`Log line ${line} revokes key ${JSON.stringify(keyId)}, but the manifest still trusts it.`)
    }
  }

  const audit = revisionAuditor(store, ledger, keys, baseDir)
  const totals = {revisions: ledger.kept.size, signatures: 0, seals: 0, sources: {verified: 0, unverifiable: 0}}
  const notices: string[] = []
  for (const logged of [...ledger.entries().values()].flat()) {
    // A large store takes a while, and Ctrl+C is heard only between turns of the event loop.
    await setImmediate(undefined, {signal: store.signal})
    const label = revisionLabel(logged)
    const found = await audit(logged)
    const {flaw} = readLogged(objectPath(store, logged.digest), logged.digest)
    for (const problem of found.problems) problems.push(`${label}: ${problem}`)
    if (flaw) problems.push(`${label}: its object ${flaw}`)
    for (const notice of found.notices) notices.push(`${label}: ${notice}`)
    totals.signatures += found.signatures
    totals.seals += found.seals
    totals.sources.verified += found.sources.verified
    totals.sources.unverifiable += found.sources.unverifiable
  }
  const warnings = [...chain.warnings, ...leftovers(store, ledger)]
  return {root: store.root, ok: problems.length === 0, problems, warnings, notices, ...totals, head}
}

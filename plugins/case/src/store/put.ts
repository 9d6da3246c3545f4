import {closeSync, fsyncSync, openSync} from 'node:fs'
import {dirname} from 'node:path'
import {CliError, hasCode} from '@terminal221b/contracts'
import type {CaseStorePutResult} from '@terminal221b/contracts/commands/case-store-put'
import type {CaseBundle} from '@terminal221b/contracts/records/case-bundle'
import {digestOf} from '@terminal221b/kit/digest'
import {jsonBytes} from '../bundle/files.ts'
import {linkProblems} from '../bundle/links.ts'
import {requireSafeName} from '../bundle/names.ts'
import {listedError} from '../bundle/problems.ts'
import {sourceChecker} from '../bundle/sources.ts'
import type {KeyRing} from '../signing/keys.ts'
import {checkSeal} from '../signing/seal.ts'
import {checkSignatures, checkSources} from './checks.ts'
import {
  entryPath,
  namesIn,
  objectPath,
  revisionNumber,
  revisionPath,
  type Store,
  storeFiles,
  whileWriting,
} from './layout.ts'
import {sealDetail} from './ledger.ts'
import {appendToLog} from './log.ts'
import {readKeyRing} from './manifest.ts'

export interface PutRequest {
  readonly bundle: CaseBundle
  readonly baseDir: string
  readonly entry?: string
  readonly seal?: string
  readonly requireSeal?: boolean
}

function stage(name: string, problems: readonly string[], ...advice: string[]): void {
  if (problems.length > 0)
    throw listedError('refused', `Nothing was stored. The bundle fails the check of its ${name}:`, problems, advice)
}

/** Returns the key that sealed it, if one did. */
async function requireSigned({bundle, seal, requireSeal}: PutRequest, keys: KeyRing): Promise<string | undefined> {
  stage(
    'signatures',
    checkSignatures(bundle, keys).flatMap(({status, text}) => (status === 'signed' ? [] : text)),
    'Read those records, then sign them with a key that the store trusts: terminal221b case sign PATH --in-place',
  )
  const {status, keyId, detail} = await checkSeal(bundle, seal, keys)
  const fails = status === 'broken' || (requireSeal && status === 'unsealed')
  stage(
    'seal',
    fails ? [`${status}: ${detail}`] : [],
    'If the bundle is as you want it, seal it: terminal221b case seal PATH',
  )
  return keyId
}

function claimRevision(store: Store, entry: string, bytes: Buffer): number {
  const folder = entryPath(store, entry)
  const highest = namesIn(folder).reduce((most, file) => Math.max(most, revisionNumber(file) ?? 0), 0)
  // Another implementation does not know our lock, so the file is still claimed by exclusive create.
  for (let revision = highest + 1; ; revision++) {
    try {
      storeFiles(store).create(revisionPath(store, {entry, revision}), bytes)
      return revision
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error
    }
  }
}

/** A file's name survives a power cut only once its folder is synced. Windows cannot open a folder. */
function syncFolders(...folders: string[]): void {
  for (const folder of process.platform === 'win32' ? [] : folders) {
    const descriptor = openSync(folder, 'r')
    try {
      fsyncSync(descriptor)
    } finally {
      closeSync(descriptor)
    }
  }
}

export async function putBundle(store: Store, request: PutRequest): Promise<CaseStorePutResult> {
  const {bundle, seal} = request
  const keys = readKeyRing(store.root)
  stage('links', linkProblems(bundle))
  const sealedBy = await requireSigned(request, keys)
  const {problems, ...sources} = checkSources(bundle, sourceChecker(request.baseDir))
  stage(
    'sources',
    problems,
    'Put each file back as it was. If they are somewhere else, name that folder with --base-dir.',
  )
  const entry = request.entry ?? bundle.cases[0]?.caseId
  if (entry === undefined)
    throw new CliError('usage', 'The bundle has no case to name the entry after.', ['Name it with --entry NAME.'])
  requireSafeName(entry, 'the name of an entry', 'Give another with --entry NAME.')
  const bytes = jsonBytes(bundle, 'The bundle')
  const digest = digestOf(bytes)

  return whileWriting(store, async () => {
    const latestKeys = readKeyRing(store.root)
    if ([...latestKeys].some(([id, {revoked}]) => revoked && !keys.get(id)?.revoked))
      await requireSigned(request, latestKeys)
    // The log line comes last. Until it is whole, what is on disk is a leftover and no revision.
    storeFiles(store).replace(objectPath(store, digest), bytes)
    const revision = claimRevision(store, entry, bytes)
    const folder = entryPath(store, entry)
    syncFolders(dirname(objectPath(store, digest)), folder, dirname(folder), store.root)
    const head = appendToLog(store, {
      action: 'put',
      detail: seal && sealDetail(seal),
      entry,
      revision,
      bundleDigest: digest,
    })
    return {entry, revision, digest, sources, sealedBy, head}
  })
}

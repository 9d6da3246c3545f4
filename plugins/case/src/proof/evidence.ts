import type {KeyObject} from 'node:crypto'
import {join} from 'node:path'
import {CliError, counted, type Directories} from '@terminal221b/contracts'
import type {CaseAddProofInput} from '@terminal221b/contracts/commands/case-add-proof'
import type {ProofManifest} from '@terminal221b/contracts/records/proof-manifest'
import type {Draft} from '../authoring/draft.ts'
import {listedError} from '../bundle/problems.ts'
import {readPublicKey} from '../signing/keys.ts'
import {keyFolder, ownKeyIds} from '../signing/signer.ts'
import {readKeyRing, storeExists, storeRoot} from '../store/manifest.ts'
import {MANIFEST} from './files.ts'
import {mismatchesOf, verifyProof} from './verify.ts'

/** The key given, or else the store's and the user's own, without any that the store has revoked. */
function acceptedKeys({publicKey, store}: CaseAddProofInput, directories: Directories): KeyObject[] {
  if (publicKey !== undefined) return [readPublicKey(publicKey)]
  const root = storeRoot(store, directories)
  const stored = store !== undefined || storeExists(root) ? [...readKeyRing(root).values()] : []
  const own = ownKeyIds(directories).map((id) => readPublicKey(join(keyFolder(directories), `${id}.pub`)))
  return [...stored.map(({key}) => key), ...own].filter(
    (key) => !stored.some((known) => known.revoked && known.key.equals(key)),
  )
}

async function verifiedManifest(
  input: CaseAddProofInput,
  directories: Directories,
): Promise<{manifest: ProofManifest; fingerprint: string}> {
  for (const key of acceptedKeys(input, directories)) {
    const result = await verifyProof(input.dir, key)
    const {verified, manifest, signature, fingerprint} = result
    if (verified && manifest) return {manifest, fingerprint}
    if (signature !== 'other-key')
      throw listedError('refused', `${input.dir} does not verify, so it was not added:`, mismatchesOf(result))
  }
  const keys = input.publicKey ?? 'a key that is yours or in the store, and not revoked'
  throw new CliError('refused', `${input.dir} was not signed with ${keys}.`, [
    "Name the signer's key with --public-key FILE.",
  ])
}

/** The source is the manifest, whose digest stands for every file of the proof. */
export async function addProof(draft: Draft, input: CaseAddProofInput, directories: Directories): Promise<void> {
  const {caseId} = draft.subject()
  const {manifest, fingerprint} = await verifiedManifest(input, directories)
  const {sessionId, caveats, files} = manifest
  const {sourceId} = draft.addFile(join(input.dir, MANIFEST), {kind: 'local_file', retention: 'operator_archive'})
  const {claim = `A signed proof records what terminal221b did in session ${sessionId}.`, verification} = input
  const isKnown = draft.bundle.evidence.some(
    (known) => known.caseId === caseId && known.sourceId === sourceId && known.claim === claim,
  )
  if (isKnown) return
  for (const caveat of caveats) draft.terminal.warn(caveat)
  draft.add('evidence', input.id ?? draft.freeId('proof'), {
    caseId,
    claim,
    claimType: verification === 'unverified' ? 'hypothesis' : 'fact',
    sourceId,
    observedAt: draft.at,
    confidenceReason: [
      `The proof's ${counted(Object.keys(files).length, 'file')} verified under the key ${fingerprint} when it was added.`,
      ...caveats,
    ].join(' '),
    verification,
  })
}

import type {KeyObject} from 'node:crypto'
import {CliError} from '@terminal221b/contracts'
import type {CaseStoreManifest} from '@terminal221b/contracts/records/case-store'
import {jsonText} from '@terminal221b/kit/json'
import {fingerprintOf, spkiOf} from '../signing/keys.ts'
import {type Store, storeFiles, whileWriting} from './layout.ts'
import {appendToLog} from './log.ts'
import {keyRingOf, manifestPath, readManifest, storeExists} from './manifest.ts'

export interface NewKey {
  readonly keyId: string
  readonly key: KeyObject
  readonly label?: string
}

function writeManifest(store: Store, manifest: CaseStoreManifest): void {
  storeFiles(store).replace(manifestPath(store.root), jsonText(manifest))
}

export function requireFreeKeyId({root}: Store, keyId: string): void {
  if (keyId.trim() === '') throw new CliError('usage', 'A key id must not be blank.')
  if (storeExists(root) && readManifest(root).trustedKeys.some((key) => key.keyId === keyId)) {
    throw new CliError(
      'already_exists',
      `The store already has a key ${JSON.stringify(keyId)}, and an id is registered once.`,
      ['Give the new key another id.'],
    )
  }
}

/** Creates the store if need be, which is what the result says, and trusts the key if one is given. */
export function initStore(store: Store, newKey?: NewKey): Promise<boolean> {
  storeFiles(store).makeFolder()
  return whileWriting(store, () => {
    if (newKey) requireFreeKeyId(store, newKey.keyId)
    const created = !storeExists(store.root)
    if (created) {
      writeManifest(store, {version: 1, trustedKeys: []})
      appendToLog(store, {action: 'init'})
    }
    const manifest = readManifest(store.root)
    if (!newKey) return created

    const {keyId, key, label} = newKey
    if ([...keyRingOf(manifest).values()].some((known) => known.revoked && known.key.equals(key))) {
      throw new CliError('refused', 'That key has been revoked, and cannot be trusted again under another id.', [
        'Make a new one with: terminal221b case keygen NAME --trust',
      ])
    }
    const addedAt = store.now().toISOString()
    manifest.trustedKeys.push({keyId, publicKeySpkiDerBase64: spkiOf(key).toString('base64'), label, addedAt})
    writeManifest(store, manifest)
    appendToLog(store, {action: 'trust', detail: `${keyId} ${fingerprintOf(key)}`})
    return created
  })
}

/** Returns the time. The manifest goes first, so that an interruption leaves the key revoked. */
export function revokeKey(store: Store, keyId: string): Promise<string> {
  readManifest(store.root)
  return whileWriting(store, () => {
    const manifest = readManifest(store.root)
    const key = manifest.trustedKeys.find((one) => one.keyId === keyId)
    const name = `key ${JSON.stringify(keyId)}`
    if (!key) throw new CliError('not_found', `The store has no ${name}.`, ['See: terminal221b case store list'])
    if (key.revokedAt) throw new CliError('already_exists', `The ${name} was already revoked, at ${key.revokedAt}.`)
    key.revokedAt = store.now().toISOString()
    writeManifest(store, manifest)
    appendToLog(store, {action: 'revoke', detail: keyId})
    return key.revokedAt
  })
}

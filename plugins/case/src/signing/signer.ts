import {generateKeyPairSync, type KeyObject} from 'node:crypto'
import {existsSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, type Directories} from '@terminal221b/contracts'
import {createFile, outputFolder} from '@terminal221b/kit/storage'
import {requireSafeName} from '../bundle/names.ts'
import {readPrivateKey, spkiOf} from './keys.ts'

export interface Signer {
  readonly keyId: string
  readonly key: KeyObject
}

export interface SignerFlags {
  readonly key?: string
  readonly keyId?: string
}

export const keyFolder = ({config}: Directories): string => join(config, 'keys')

/** The ids of the keys that `case keygen` has put in its own folder. */
export function ownKeyIds(directories: Directories): string[] {
  const folder = keyFolder(directories)
  const files = existsSync(folder) ? readdirSync(folder) : []
  return files.flatMap((file) => /^([^.].*)\.pem$/.exec(file)?.[1] ?? []).sort()
}

/** `--key` with `--key-id`, or else one of the user's own keys: the one named, or the only one. */
export function chooseSigner({key, keyId}: SignerFlags, directories: Directories): Signer {
  if (key !== undefined) {
    if (keyId?.trim()) return {keyId, key: readPrivateKey(key)}
    throw new CliError('usage', '--key needs --key-id.', ['Give the id under which the store trusts that key.'])
  }
  const ids = ownKeyIds(directories)
  const chosen = keyId ?? (ids.length === 1 ? ids[0] : undefined)
  if (chosen !== undefined && ids.includes(chosen)) {
    return {keyId: chosen, key: readPrivateKey(join(keyFolder(directories), `${chosen}.pem`))}
  }
  const unchosen = ids.length > 0 ? 'You have several signing keys.' : 'You have no signing key yet.'
  const problem = keyId === undefined ? unchosen : `You have no key called ${JSON.stringify(keyId)}.`
  throw new CliError('usage', problem, [
    ids.length > 0
      ? `Choose one with --key-id: ${ids.join(', ')}`
      : 'Make one with: terminal221b case keygen NAME --trust',
    'Or name a key file with --key FILE --key-id ID.',
  ])
}

export function generateKeyFiles(
  keyId: string,
  folder: string,
): {privateKey: string; publicKey: string; key: KeyObject} {
  const stem = join(folder, requireSafeName(keyId, 'the name of a key'))
  const paths = {privateKey: `${stem}.pem`, publicKey: `${stem}.pub`}
  const taken = Object.values(paths).find((path) => existsSync(path))
  if (taken)
    throw new CliError('already_exists', `${taken} exists, and a key is never replaced.`, ['Choose another name.'])
  const pair = generateKeyPairSync('ed25519')
  const files = outputFolder(folder)
  const pem = pair.privateKey.export({type: 'pkcs8', format: 'pem'})
  files.create(paths.privateKey, pem)
  try {
    createFile(paths.publicKey, spkiOf(pair.publicKey))
  } catch (error) {
    // Nothing has used the key yet, and half a pair would keep its name taken.
    files.remove(paths.privateKey)
    throw error
  }
  return {...paths, key: pair.publicKey}
}

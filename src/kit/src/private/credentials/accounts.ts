import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {type Directories, validated} from '@terminal221b/contracts'
import type {Account, KeyStore} from '@terminal221b/contracts/records/credentials'
import validateCredentials from '@terminal221b/contracts/validators/credentials'
import {readJsonFile} from '../storage/json-file.ts'

/** Not beside the config, which people copy and commit. The sandbox hides this folder. */
export const credentialsPath = ({state}: Directories): string => join(state, 'credentials.json')

export function readAccounts(directories: Directories): Account[] {
  const path = credentialsPath(directories)
  if (!existsSync(path)) return []
  const suggestions = ['Correct the file, or remove it and run: terminal221b auth login']
  return validated(validateCredentials, readJsonFile(path, 'invalid_config'), {
    name: path,
    code: 'invalid_config',
    suggestions,
  }).accounts
}

export function activeAccount(provider: string, directories: Directories): Account | undefined {
  return readAccounts(directories).find((account) => account.provider === provider && account.active)
}

export const loginCommand = ({provider, name}: Account): string =>
  `terminal221b auth login ${provider}${name === DEFAULT_ACCOUNT ? '' : ` --account ${name}`}`

export const DEFAULT_ACCOUNT = 'default'

export const storeOf = (account: Account): KeyStore => (account.keychainEntry ? 'keychain' : 'file')

import {CliError, type RunContext} from '@terminal221b/contracts'
import type {AuthLoginInput, AuthLoginResult} from '@terminal221b/contracts/commands/auth-login'
import {DEFAULT_MODEL, parseModel} from '@terminal221b/kit/config'
import {addressOf, credentialsPath, readAccounts, saveKey, storeOf, vendorOf} from '@terminal221b/kit/credentials'
import {overridingVariable, takesKey, unknownProvider} from './providers.ts'
import {isPiped, readKey} from './typed-key.ts'

export async function logIn(input: Partial<AuthLoginInput>, context: RunContext): Promise<AuthLoginResult> {
  const {config, directories} = context
  const provider = input.provider ?? parseModel(config.model ?? DEFAULT_MODEL).provider
  if (!takesKey(provider, context)) throw unknownProvider(context)
  const vendor = vendorOf(provider, config)
  const hasBrowserLogin = provider === 'openrouter' || Boolean(config.providers?.[provider]?.oauth)
  const method = input.method ?? (hasBrowserLogin && (input.noOpen || !isPiped()) ? 'browser' : 'key')
  if (method === 'browser' && !hasBrowserLogin) {
    throw new CliError('usage', `${vendor.name} has no browser login.`, [
      `Use a key: terminal221b auth login ${provider}`,
      `If you have an OAuth client for it, set providers.${provider}.oauth in the config.`,
    ])
  }
  // Whatever would stop the key from being saved is better found before it is made.
  addressOf(vendor, context)
  readAccounts(directories)

  const secret =
    method === 'key'
      ? {key: await readKey(vendor, context)}
      : await (await import('./browser-login.ts')).browserLogin(vendor, !input.noOpen, context)
  const saved = await saveKey({...secret, provider, account: input.account, method, store: input.store}, context)
  const store = storeOf(saved)
  const path = store === 'file' ? credentialsPath(directories) : undefined
  return {provider, account: saved.name, method, store, path, overriddenBy: overridingVariable(provider, context)}
}

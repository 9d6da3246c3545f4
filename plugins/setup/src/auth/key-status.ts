import type {RunContext} from '@terminal221b/contracts'
import type {KeyStatus} from '@terminal221b/contracts/commands/auth-status'
import {keyVariableOf, originOf, readAccounts, storeOf, vendorOf} from '@terminal221b/kit/credentials'

/** Where a provider's key would come from. Opens no keychain and sends nothing. */
export function keyStatus(provider: string, context: Pick<RunContext, 'env' | 'config' | 'directories'>): KeyStatus {
  const vendor = vendorOf(provider, context.config)
  const variable = keyVariableOf(vendor, context.env)
  const accounts = readAccounts(context.directories).filter((account) => account.provider === provider)
  const active = accounts.find((account) => account.active)
  return {
    provider,
    source: variable ? 'environment' : active ? 'account' : 'none',
    ready: Boolean(variable) || (active ? active.origin === originOf(vendor, context) : !vendor.needsKey),
    variable: variable ?? vendor.keyVariables[0],
    accounts: accounts.map((account) => {
      const {name, active, method, origin, savedAt} = account
      return {name, active, method, store: storeOf(account), origin, savedAt}
    }),
  }
}

import {CliError, type RunContext} from '@terminal221b/contracts'
import type {AuthLogoutInput, AuthLogoutResult} from '@terminal221b/contracts/commands/auth-logout'
import type {AuthSwitchInput, AuthSwitchResult} from '@terminal221b/contracts/commands/auth-switch'
import type {Account} from '@terminal221b/contracts/records/credentials'
import {changeAccounts} from '@terminal221b/kit/credentials'
import {overridingVariable} from './providers.ts'

const namesOf = (accounts: readonly Account[], provider: string | undefined): string[] =>
  accounts.filter((account) => account.provider === provider).map(({name}) => name)

function noSuchAccount(accounts: readonly Account[], provider: string, name: string | undefined): CliError {
  const names = namesOf(accounts, provider)
  if (names.length === 0) {
    return new CliError('not_found', `No key is saved for ${provider}.`, [
      'To see what is saved: terminal221b auth status',
    ])
  }
  const choices = [`Name one of: ${names.join(', ')}.`]
  return name
    ? new CliError('not_found', `${provider} has no account named "${name}".`, choices)
    : new CliError('usage', `Say which ${provider} account you mean.`, choices)
}

/** No other account takes the place of a removed one: that would bill someone who was not asked. */
export async function logOut(
  {provider, account: name, all}: AuthLogoutInput,
  context: RunContext,
): Promise<AuthLogoutResult> {
  if (!provider && !all) throw new CliError('usage', 'Say whose key to remove.', ['Name a provider, or pass --all.'])
  let removed: Account[] = []
  const kept = await changeAccounts(context, (accounts) => {
    const candidates = accounts.filter((account) => account.provider === (provider ?? account.provider))
    removed = candidates.filter(
      (account) => all || (name ? account.name === name : account.active || candidates.length === 1),
    )
    if (provider && removed.length === 0) throw noSuchAccount(accounts, provider, name)
    return accounts.filter((account) => !removed.includes(account))
  })
  return {
    removed: removed.map((account) => ({provider: account.provider, account: account.name})),
    remaining: namesOf(kept, provider),
    overriddenBy: provider && overridingVariable(provider, context),
  }
}

export async function switchAccount(
  {provider, account: name}: AuthSwitchInput,
  context: RunContext,
): Promise<AuthSwitchResult> {
  let account = ''
  await changeAccounts(context, (accounts) => {
    const own = accounts.filter((saved) => saved.provider === provider)
    const [chosen, another] = own.filter((saved) => (name ? saved.name === name : !saved.active || own.length === 1))
    if (!chosen || another) throw noSuchAccount(accounts, provider, name)
    account = chosen.name
    return accounts.map((saved) => (own.includes(saved) ? {...saved, active: saved === chosen} : saved))
  })
  return {provider, account, overriddenBy: overridingVariable(provider, context)}
}

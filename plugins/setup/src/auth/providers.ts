import {CliError, type RunContext, styled, type Text} from '@terminal221b/contracts'
import {keyVariableOf, SEARCH_VENDOR_IDS, VENDOR_IDS, vendorOf} from '@terminal221b/kit/credentials'

/** The first is a protocol, and the second makes its own key. */
const KEYLESS = ['chat-completions', 'local']

/** Every provider that can have a key, whether or not the plugin that speaks to it is installed. */
export function providerIds({config, extensions}: RunContext): string[] {
  const ids = new Set([...VENDOR_IDS, ...extensions.ids('providers'), ...Object.keys(config.providers ?? {})])
  return [...ids].filter((id) => !KEYLESS.includes(id))
}

export const takesKey = (id: string, context: RunContext): boolean =>
  SEARCH_VENDOR_IDS.includes(id) || providerIds(context).includes(id)

/** The name is not repeated: it may be a key that was given in the wrong place. */
export function unknownProvider(context: RunContext): CliError {
  return new CliError('not_found', 'There is no provider of that name that takes a key.', [
    `Use one of: ${providerIds(context).join(', ')}.`,
    `For web search: ${SEARCH_VENDOR_IDS.join(', ')}.`,
    'For an endpoint of your own, first set providers.NAME.baseUrl in the config.',
  ])
}

export const overridingVariable = (provider: string, {config, env}: RunContext): string | undefined =>
  keyVariableOf(vendorOf(provider, config), env)

export const overrideNote = (variable: string | undefined): Text[] =>
  variable ? [styled('yellow', `${variable} is set, and is used until you unset it.`)] : []

import {CliError, type FindKey, type RunContext} from '@terminal221b/contracts'
import {addressOf, type Vendor, vendorOf} from '@terminal221b/kit/credentials'
import {directFetch, type Fetch, isLoopback, proxiedFetch} from '@terminal221b/kit/network'

export interface Endpoint {
  readonly vendor: Vendor
  readonly url: string
  readonly key?: string
  readonly fetch: Fetch
}

/** Where a provider is, with the key that is good for the next request. */
export function endpointFinder(id: string, context: RunContext, findKey: FindKey): () => Promise<Endpoint> {
  const vendor = vendorOf(id, context.config)
  const url = addressOf(vendor, context)
  if (!url) {
    throw new CliError('invalid_config', `The provider "${id}" has no address.`, [
      `Set providers.${id}.baseUrl in the config.`,
    ])
  }
  // Whoever runs a model on their own machine does not mean their prompts to go to a proxy.
  const fetch = vendor.startAdvice && isLoopback(url) ? directFetch : proxiedFetch
  return async () => ({vendor, url, fetch, key: await findKey()})
}

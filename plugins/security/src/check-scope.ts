import type {ScopeCheckResult} from '@terminal221b/contracts/commands/scope-check'
import type {ScopeManifest} from '@terminal221b/contracts/records/scope'
import {normaliseAsset, placeInScope} from '@terminal221b/kit/scope'

const ADVICE = 'Name one asset, like https://shop.example.com/cart.'

/** A URL that is not exact is never repeated in the result, since it may hold a password or a token. */
export function checkScope(scope: ScopeManifest, url: string): ScopeCheckResult {
  const {program} = scope
  const identity = normaliseAsset(url)
  if (identity.status !== 'exact') {
    const flaw = identity.status === 'wildcard' ? 'it has a wildcard' : identity.reason
    return {inScope: false, status: identity.status, reason: `The URL is not exact: ${flaw}. ${ADVICE}`, program}
  }
  const placement = placeInScope(scope, identity.canonical)
  const reason =
    placement.status === 'not_listed'
      ? `No entry of ${program} covers it.`
      : `${program} ${placement.status === 'excluded' ? 'excludes' : 'lists'} ${placement.entry}`
  return {inScope: placement.status === 'in_scope', ...placement, reason, program, asset: identity.canonical}
}

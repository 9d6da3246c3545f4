import type {ScopeManifest} from '@terminal221b/contracts/records/scope'
import {withoutTrailingSlashes} from './asset.ts'

export type Placement =
  {readonly status: 'in_scope' | 'excluded'; readonly entry: string} | {readonly status: 'not_listed'}

/** Both are serialised, so comparing text up to a `/` compares the origins and then whole path segments. */
function covers(entry: string, asset: string): boolean {
  return asset === entry || asset.startsWith(entry.endsWith('/') ? entry : `${entry}/`)
}

/** Takes a manifest from `parseScope` and the canonical form of an exact asset. */
export function placeInScope(scope: ScopeManifest, canonical: string): Placement {
  const exclusion = scope.outOfScope?.find((entry) => covers(withoutTrailingSlashes(entry), canonical))
  if (exclusion) return {status: 'excluded', entry: exclusion}
  const inclusion = scope.inScope.find((entry) => covers(entry, canonical))
  return inclusion ? {status: 'in_scope', entry: inclusion} : {status: 'not_listed'}
}

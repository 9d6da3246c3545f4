import type {ScopeManifest} from '@terminal221b/contracts/records/scope'
/** What a case or a check is about. Only an exact asset can be in scope. */
export type AssetIdentity =
  | {readonly status: 'exact'; readonly canonical: string}
  | {readonly status: 'wildcard'; readonly pattern: string}
  | {readonly status: 'ambiguous'; readonly reason: string}

export function withoutTrailingSlashes(path: string): string {
  let end = path.length
  while (path[end - 1] === '/') end--
  return path.slice(0, end)
}

/** What keeps text from being a plain https URL, worded to follow "it". */
export function urlFlaw(text: string): string | undefined {
  // The raw text is tested because the parser reports an empty query or fragment as none.
  if (text.includes('?')) return 'has a query'
  if (text.includes('#')) return 'has a fragment'
  const url = URL.parse(text)
  if (!url) return 'is not an absolute URL'
  const {protocol, username, password} = url
  if (protocol !== 'https:') return 'does not start with https://'
  if (username || password) return 'has a user name or password'
  return undefined
}

export function normaliseAsset(input: string): AssetIdentity {
  if (input.includes('*')) return {status: 'wildcard', pattern: input}
  const flaw = urlFlaw(input)
  if (flaw) return {status: 'ambiguous', reason: `it ${flaw}`}
  const {hostname, origin, pathname} = new URL(input)
  if (!hostname.includes('.')) return {status: 'ambiguous', reason: 'its host name has no dot'}
  const path = withoutTrailingSlashes(pathname)
  if (path === '') return {status: 'ambiguous', reason: 'it names a whole host, with no path'}
  return {status: 'exact', canonical: origin + path}
}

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

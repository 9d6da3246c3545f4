// Keys that an app hands to every visitor. They name a project, and its own rules decide what a caller may do.

export interface NearbyText {
  readonly path: string
  /** The text that leads up to the value. */
  readonly before: string
  readonly after: string
}

const FIREBASE_FILE = /(?:google-services\.json|GoogleService-Info[\w.-]{0,40}\.plist|firebase_options\w{0,40}\.dart)$/
/** The name must be the key's own: a server's Google key may stand right beside a Firebase config. */
const PLAIN_API_KEY = /(?<![\w-])(?:api_?key|current_key)\W{1,12}$/i
const CLIENT_CONFIG =
  /auth_?domain|\.firebaseapp\.com|messaging_?sender_?id|mobilesdk_app_id|index_?name\W[^]{0,300}app_?id|app_?id\W[^]{0,300}index_?name/i
const FIREBASE_NAME = /firebase[\w.]{0,20}api_?key\W{1,12}$|"google_(?:api|crash_reporting_api|maps)_key"[^<>]{0,40}>$/i
const MAPS =
  /(?:maps\.google(?:apis)?\.com\/maps\/api\/js|google\.com\/maps\/embed\/)[^\s"']{0,200}[?&;]key=$|android\.(?:geo|maps\.v2)\.API_KEY"\s{1,80}android:value="$|GMSServices\.provideAPIKey\("$/
/** Bundlers copy variables with these prefixes into the page. */
const PUBLIC_NAME =
  /(?:\b(?:(?:NEXT|NUXT|EXPO)_PUBLIC|VITE|REACT_APP|VUE_APP|GATSBY)_\w{0,40}(?:KEY|TOKEN)|(?:publishable|site|anon|search_?only|docsearch)[_-]?(?:api)?[_-]?(?:key|token))\W{1,12}$/i
const NEVER_PUBLIC = /(?:secret|private|admin|service|server|master|gemini)\w{0,40}\W{1,12}$/i

export function isPublicByDesign(ruleId: string, {before, after}: NearbyText): boolean {
  if (ruleId !== 'google-api-key' && ruleId !== 'generic-secret') return false
  if (NEVER_PUBLIC.test(before)) return false
  if (FIREBASE_NAME.test(before) || MAPS.test(before) || PUBLIC_NAME.test(before)) return true
  return PLAIN_API_KEY.test(before) && CLIENT_CONFIG.test(before + after)
}

const BADGE = /https:\/\/[^\s"'()]{0,200}(?:badge|shields\.io|\.svg\?)[^\s"'()]{0,200}token=$/

/** Its vendor handed it out to be committed: a README's badge, or the file that Firebase makes for an app. */
export function isMadeToCommit(ruleId: string, {path, before}: NearbyText): boolean {
  if (ruleId !== 'google-api-key' && !ruleId.startsWith('generic-')) return false
  return FIREBASE_FILE.test(path) || (before.endsWith('token=') && BADGE.test(before))
}

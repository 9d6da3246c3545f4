// What the cookie fixes of all languages share.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline, type FixRequest, type Repair} from '../fixer.ts'
import {constantOf} from '../origins/parts.ts'
import type {Project} from '../project.ts'
import type {Edit} from '../source-file.ts'

export interface Change {
  /** `auto` is Secure on a connection that has TLS. */
  readonly flag: 'secure' | 'auto' | 'httpOnly'
  readonly edits: readonly Edit[]
}

const CAVEATS = {
  secure: 'Browsers no longer keep the cookie on a site that is served over plain HTTP, localhost apart.',
  auto: 'The cookie is Secure only on HTTPS. Behind a proxy that ends TLS, the application must trust the proxy.',
  httpOnly: "The page's scripts can no longer read the cookie.",
} as const
const FOR_SCRIPTS = /[cx]srf|theme|lang|locale|consent|timezone|logged_?in/i

export const flagOf = (name: string): Change['flag'] => (/httponly/i.test(name) ? 'httpOnly' : 'secure')

const NAMED_IN_SCRIPT =
  /(?:(?<![.\w])(?:this\.)?\$?cookies?(?:Service)?\.(?:get|put|set|remove|delete)|\b(?:get|read)Cookie|\$\.cookie)\(\s*['"`]([\w.-]+)/gi

/** The cookies that the project's pages read, write or remove. Where they parse `document.cookie`, any quoted word may be one. */
function cookiesOfScripts(project: Project): Set<string | undefined> {
  const scripts = project.paths.filter(
    (path) => /\.([cm]?[jt]sx?|vue|svelte|html?|ejs|hbs|jsp)$/i.test(path) && !/\.min\.js$/.test(path),
  )
  return new Set(
    scripts.flatMap((path) => {
      const text = project.text(path)
      const names = text.matchAll(text.includes('document.cookie') ? /['"`/]([\w.-]+)(?=[='"`])/g : NAMED_IN_SCRIPT)
      return Array.from(names, ([, name]) => name)
    }),
  )
}

/** Whether the page is likely to need the cookie that this code names. */
export function isForScripts({file, project}: FixRequest, name: Syntax | undefined): boolean {
  const text = name && (constantOf(file, name) ?? name.text)
  return text !== undefined && (FOR_SCRIPTS.test(text) || project.once(cookiesOfScripts).has(text))
}

export function declineToHide(): never {
  return decline("The page's scripts are likely to use this cookie, which HttpOnly would hide from them.")
}

/** Turns on a flag that is off, in a cookie of this name. */
export function turnedOn(
  request: FixRequest,
  flag: Change['flag'],
  value: Syntax,
  name: Syntax | undefined,
  code = 'true',
): Change {
  if (!/^false$/i.test(value.text))
    decline('The flag is taken from a setting. Turn it on there, where the site has HTTPS.')
  if (flag === 'httpOnly' && isForScripts(request, name)) declineToHide()
  return {flag, edits: [request.file.replace(value, code)]}
}

export function repairOf(changes: readonly Change[]): Repair {
  if (changes.length === 0)
    decline("The fix cannot find the cookie's options. Set Secure and HttpOnly where they are made.")
  return {
    summary: "Set a cookie's flags",
    caveat: [...new Set(changes.map(({flag}) => CAVEATS[flag]))].join(' '),
    edits: changes.flatMap(({edits}) => edits),
  }
}

// A tool's settings file mixes credentials with registries, mirrors and switches such as `ignore-scripts`. Each format
// is edited as text, so all else stays as it was written, comments included.

/** Takes the credentials out of one format, and leaves it valid. */
type Strip = (text: string) => string

/** The end of a setting's name. `keyfile`, `always-auth` and `credential-provider` hold no secret. */
const CREDENTIAL_NAME =
  /(token|pass(word|wd|phrase)?|pwd|secret|(^|[:_])_?auth|authident|authorization|credentials?|^key|(api|access|secret|private|signing|publish|license|memory|[._-])[._-]?key|sonar\.login)$/i
/** It names a variable or a switch, or is empty. */
const NO_SECRET = /^["']?(\$\{[^}]*\}|\$\w+|%\w+%|true|false|)["']?$/
const URL_LOGIN = /(\b[a-z][a-z\d+.-]{1,20}\\?:\/\/)([^\s/"'<>]+)@/gi
const QUOTED = String.raw`"(?:[^"\\]|\\[^])*"|'[^']*'`

const isCredential = (name: string, value: string): boolean =>
  CREDENTIAL_NAME.test(name.replace(/["']/g, '')) && !NO_SECRET.test(value.trim())

/** `pattern` captures what leads up to a value, the name within that, and the value. */
const emptying =
  (pattern: RegExp, empty: string, holdsOne = isCredential): Strip =>
  (text) =>
    text.replace(pattern, (whole, lead: string, name: string, value: string) =>
      holdsOne(name, value) ? lead + empty : whole,
    )

/** npm would send an empty token, so the whole line goes. */
const npmrc: Strip = (text) =>
  text.replace(/^[ \t#;]*([^\s=]+)[ \t]*=(.*)\r?\n?/gm, (whole, name: string, value: string) =>
    isCredential(name.replace(/:(?=key$)/, '.'), value) ? '' : whole,
  )

const yarnrc: Strip = (text) =>
  text.replace(/^[ \t#]*(\S+?):?[ \t]+(.*)\r?\n?/gm, (whole, name: string, value: string) =>
    isCredential(name, value) ? '' : whole,
  )

/** A value goes on over the lines that are indented further than its name. */
const indented =
  (separator: string, empty: string, holdsOne = isCredential): Strip =>
  (text) => {
    const setting = new RegExp(String.raw`^(([ \t]*)[#;]?[ \t]*(?:- )?(\S+?)[ \t]*${separator})(.*?)(\r?)$`)
    const lines = text.split('\n')
    for (let index = 0; index < lines.length; index++) {
      const [, lead, indent = '', name = '', first = '', ending = ''] = setting.exec(lines[index] ?? '') ?? []
      if (!lead) continue
      let end = index + 1
      while ((lines[end] ?? '').search(/\S/) > indent.length) end++
      const value = [first, ...lines.slice(index + 1, end)].join('\n')
      // A mapping, such as that of a scope named `my-token`, is looked into.
      const isMapping = first.trim() === '' && /^\s*\S+:(\s|$)/.test(value)
      if (!isMapping && holdsOne(name, value)) lines.splice(index, end - index, lead + empty + ending)
    }
    return lines.join('\n')
  }

const inTurn =
  (...steps: Strip[]): Strip =>
  (text) =>
    steps.reduce((result, step) => step(result), text)

const ini = indented('[=:]', '')
const yaml = inTurn(
  indented(String.raw`:(?=\s|$)`, ' ""'),
  emptying(new RegExp(String.raw`([{,]\s*("?\w+"?)\s*:\s*)(${QUOTED}|\$\{[^}]*\}|[^\s,{}]+)`, 'g'), '""'),
)
/** Bundler keeps a login under the name of its host. */
const bundler = indented(
  String.raw`:(?=\s)`,
  ' ""',
  (name, value) => /^BUNDLE_(?!(BUILD|MIRROR|LOCAL|GEM)__|HTTPS?:)\w+__/.test(name) && !NO_SECRET.test(value.trim()),
)
const toml = emptying(
  new RegExp(String.raw`((?<![\w.-])([\w.-]+|"[\w.-]+")[ \t]*=[ \t]*)("""[^]*?"""|'''[^]*?'''|${QUOTED})`, 'g'),
  '""',
)
/** A build script may read the property, so its name stays. */
const properties = emptying(/^([ \t#!]*([^\s=:]+)(?:[ \t]*[=:][ \t]*|[ \t]+))((?:\\\r?\n|\\.|.)*)/gm, '')
const XML_TEXT = String.raw`((?:<!\[CDATA\[[^]*?\]\]>|[^<])*)(?=<\/)`
const xml = inTurn(
  emptying(new RegExp(String.raw`(<([\w.-]+)>)${XML_TEXT}`, 'g'), '', (name, value) =>
    // Maven's `privateKey` is a path.
    name === 'privateKey' ? false : isCredential(name === 'master' ? 'password' : name, value),
  ),
  emptying(new RegExp(String.raw`(<name>\s*([^<\s]+)\s*<\/name>\s*<value>)${XML_TEXT}`, 'g'), ''),
  emptying(new RegExp(String.raw`(<add\s+key=(${QUOTED})\s+value=)(${QUOTED})`, 'g'), '""'),
  (text) => text.replace(/(<apikeys>)[^]*?(?=<\/apikeys>)/gi, '$1'),
)

const FORMATS: readonly (readonly [RegExp, Strip])[] = [
  [/(^|\/)\.npmrc$|\/pnpm\/rc$/, npmrc],
  [/(^|\/)\.yarnrc$/, yarnrc],
  [/(^|\/)(\.yarnrc\.yml|\.condarc|\.gemrc)$/, yaml],
  [/(^|\/)\.bundle\/config$/, bundler],
  [/(^|\/)(\.pypirc|pip\.(conf|ini))$/, ini],
  [/(^|\/)(\.cargo\/config(\.toml)?|\.?bunfig\.toml|uv\.toml)$/, toml],
  [/(^|\/)gradle\.properties$/, properties],
  [/(^|\.m2\/|\.mvn\/)settings(-security)?\.xml$|(^|\/)nuget\.config$/i, xml],
  // Nothing but credentials, and Composer refuses an empty file.
  [/\/\.?composer\/auth\.json$/, (text) => (/:\s*"/.test(text) ? '{}\n' : text)],
]

/** The user's own, each with the name that tells its format if its path need not. */
export const USER_SETTINGS: readonly (readonly [path: string, name?: string])[] = [
  ...`~/.npmrc ~/.config/pnpm/rc ~/.yarnrc ~/.yarnrc.yml ~/.bunfig.toml ~/.pypirc ~/.pip/pip.conf ~/.config/pip/pip.conf
    $XDG_CONFIG_HOME/pip/pip.conf ~/.config/uv/uv.toml $XDG_CONFIG_HOME/uv/uv.toml ~/.condarc ~/.gemrc ~/.bundle/config
    ~/.cargo/config ~/.cargo/config.toml ~/.m2/settings.xml ~/.m2/settings-security.xml ~/.gradle/gradle.properties
    $GRADLE_USER_HOME/gradle.properties ~/.nuget/NuGet/NuGet.Config ~/.composer/auth.json ~/.config/composer/auth.json`
    .split(/\s+/)
    .map((path) => [path] as const),
  ['$NPM_CONFIG_USERCONFIG', '.npmrc'],
  ['$npm_config_userconfig', '.npmrc'],
  ['$PIP_CONFIG_FILE', 'pip.conf'],
  ['$CARGO_HOME/config', '.cargo/config'],
  ['$CARGO_HOME/config.toml', '.cargo/config'],
]

/** It is asked of every file in a workspace, and nearly all fail the first test. */
export const isToolSettings = (path: string): boolean =>
  /(rc|\.yml|config|\.conf|\.ini|\.toml|\.properties|\.xml|auth\.json)$/i.test(path) &&
  FORMATS.some(([pattern]) => pattern.test(path))

/** `findSecrets` gives the values that are secret by their looks, whatever their names. */
export function withoutCredentials(text: string, path: string, findSecrets: (text: string) => string[]): string {
  const strip = FORMATS.find(([pattern]) => pattern.test(path))?.[1] ?? (() => '')
  const byName = strip(text).replace(URL_LOGIN, (whole, scheme: string, login: string) =>
    login.split(':').every((part) => NO_SECRET.test(part)) || (/ssh/i.test(scheme) && !login.includes(':'))
      ? whole
      : scheme,
  )
  return findSecrets(byName).reduce((result, value) => result.replaceAll(value, ''), byName)
}

/** For a cache of what `isToolSettings` said, which is void if this differs. */
export const SETTINGS_RULES = FORMATS.map(([pattern]) => pattern).join()

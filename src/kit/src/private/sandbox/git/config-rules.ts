// Which of git's settings a command may make. None can name a program, or a file that git would take settings from.

const BOOLEAN = /^(true|false|yes|no|on|off|1|0)$/i
const WORD = /^[\w.-]+$/
/** A bracket could open a section, for whoever reads the file while it is being written. */
const TEXT = /^[^\p{Cc}[]*$/u
const REF = /^[^\p{Cc}\s[-][^\p{Cc}\s[]*$/u
/** `NAME::ADDRESS` and an unknown scheme run a helper. A host that starts with a dash is an option of ssh's. */
const NETWORK_URL = /^((https?|ssh|git):\/\/(\w[^\s/@]*@)?\w|(\w[\w.-]*@)?\w[\w.-]*:(?![:-]|\/\/))[^\p{Cc}\s[]*$/u
const LOCAL_URL = /^(?:file:\/\/(?=\/[^%]*$))?([^\p{Cc}[:~-][^\p{Cc}[:]*)$/u

/** Keys in lower case, with `*` for the name of a branch, a remote or a submodule. */
const RULES: readonly (readonly [keys: string, value: RegExp | 'repository'])[] = [
  ['user.name user.email author.name author.email committer.name committer.email', TEXT],
  ['remote.*.url remote.*.pushurl submodule.*.url', 'repository'],
  ['branch.*.remote branch.*.pushremote remote.pushdefault', 'repository'],
  ['remote.*.fetch branch.*.merge submodule.*.branch submodule.active init.defaultbranch checkout.defaultremote', REF],
  ['remote.*.tagopt', /^--(no-)?tags$/],
  ['branch.*.description', TEXT],
  ['submodule.*.update', /^(checkout|rebase|merge|none)$/],
  ['core.repositoryformatversion', /^[01]$/],
  ['core.bare', /^false$/],
  ['extensions.objectformat', /^sha(1|256)$/],
  [
    `core.filemode core.symlinks core.ignorecase core.precomposeunicode core.logallrefupdates core.quotepath
    core.longpaths user.useconfigonly remote.*.prune submodule.*.active fetch.prune push.autosetupremote push.followtags
    rebase.autostash rebase.autosquash rebase.updaterefs rerere.enabled rerere.autoupdate advice.detachedhead`,
    BOOLEAN,
  ],
  [
    `core.autocrlf core.eol core.safecrlf core.abbrev branch.*.rebase branch.autosetupmerge branch.autosetuprebase
    branch.sort tag.sort pull.rebase pull.ff push.default merge.ff merge.conflictstyle diff.algorithm diff.renames
    diff.colormoved color.ui log.date gc.auto`,
    WORD,
  ],
  // Signing runs a program, so it can only be turned off.
  ['commit.gpgsign tag.gpgsign', /^false$/],
]

const RULE_BY_KEY = new Map(RULES.flatMap(([keys, rule]) => keys.split(/\s+/).map((key) => [key, rule] as const)))

/** `branch.topic.merge` is a `branch.*.merge`. */
export const kindOfKey = (key: string): string => key.replace(/\..*\./s, '.*.').toLowerCase()

export const isListedKey = (key: string): boolean => RULE_BY_KEY.has(kindOfKey(key)) && TEXT.test(key)

export const namesRepository = (key: string): boolean => RULE_BY_KEY.get(kindOfKey(key)) === 'repository'

/** The folder that a setting names, whose hooks a push would run. */
export function localRepositoryIn(key: string, value: string): string | undefined {
  return namesRepository(key) && !NETWORK_URL.test(value) ? LOCAL_URL.exec(value)?.[1] : undefined
}

/** Whoever asks must still judge a `localRepositoryIn` it. */
export function isHarmless(key: string, value: string): boolean {
  const rule = RULE_BY_KEY.get(kindOfKey(key))
  if (!rule || !isListedKey(key)) return false
  return rule === 'repository' ? NETWORK_URL.test(value) || LOCAL_URL.test(value) : rule.test(value)
}

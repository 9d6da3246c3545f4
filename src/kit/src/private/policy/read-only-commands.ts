// The commands that only look. A flag that writes a file, runs a program or reaches the network is simply not listed.
import {isPlainAwk, isPlainJq, isPlainSed} from './filters.ts'
import type {FlagTable} from './options.ts'

export interface ReadOnlyCommand {
  readonly flags?: FlagTable
  /**
   * - `files` (the default) are read.
   * - `names` are files that are only looked at from outside.
   * - `text` is no file at all.
   * - `anything` also goes for flags and for words that are not known beforehand.
   */
  readonly operands?: 'files' | 'names' | 'text' | 'anything'
  /** More would make it write or change something. */
  readonly maxOperands?: number
  /** Flags that lift `maxOperands`. */
  readonly unless?: readonly string[]
  /** Its first operand is a pattern or a program, unless one of the `instead` flags is given. */
  readonly first?: {readonly instead?: readonly string[]; readonly accepts?: (text: string) => boolean}
  /** It shows nothing of a file's contents, so xargs and find may hand it any. */
  readonly counts?: true
}

const ANYTHING: ReadOnlyCommand = {operands: 'anything'}
const text = (flags = ''): ReadOnlyCommand => ({flags, operands: 'text'})
const bare = (flags = ''): ReadOnlyCommand => ({flags, operands: 'text', maxOperands: 0})
const names = (flags = ''): ReadOnlyCommand => ({flags, operands: 'names', counts: true})

const ENDS = '-# -n= -c= -qvz --lines= --bytes= --quiet --verbose'
const CHECKSUM: ReadOnlyCommand = {flags: '-btz -a= --binary --text --tag'}
const GREP: ReadOnlyCommand = {
  flags: `-# -EFGPiyvwxcLloqsbHhnTZzaIrRU -e= -f< -m= -A= -B= -C= --regexp= --file< --extended-regexp --fixed-strings
    --perl-regexp --ignore-case --invert-match --word-regexp --line-regexp --count --files-with-matches
    --files-without-match --only-matching --quiet --silent --no-messages --with-filename --no-filename --line-number
    --null --text --recursive --max-count= --after-context= --before-context= --context= --include= --exclude=
    --exclude-dir= --color? --colour? --binary-files= --line-buffered`,
  first: {instead: ['-e', '-f', '--regexp', '--file']},
}
const AWK: ReadOnlyCommand = {flags: '-F= -v=', first: {accepts: isPlainAwk}}
const FD: ReadOnlyCommand = {
  flags: `-HIusigFalp0q1 -d= -t= -e= -E= -S= --hidden --no-ignore --ignore-case --case-sensitive --glob --full-path
    --fixed-strings --absolute-path --print0 --max-depth= --min-depth= --type= --extension= --exclude= --size=
    --changed-within= --changed-before= --max-results= --color=`,
  operands: 'names',
  first: {},
}
const TEST = text('-abcdefghkprsuwxLOGSnzot -q -l')

const GIT_DIFF = `-pusbwRzaW -U? -M? -C? -B? -S= -G= --patch --no-patch --stat? --numstat --shortstat --dirstat? --summary
  --compact-summary --raw --name-only --name-status --check --cached --staged --merge-base --unified? --word-diff?
  --color? --no-color --color-words? --color-moved? --diff-filter= --find-renames? --no-renames --find-copies?
  --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --exit-code
  --quiet --minimal --patience --histogram --diff-algorithm= --function-context --relative? --no-prefix --full-index
  --binary --no-ext-diff --no-textconv --submodule? --ignore-submodules?`
const GIT_REVISIONS = `-# -n= -iEFPg --max-count= --skip= --since= --after= --until= --before= --author= --committer=
  --grep= --all-match --invert-grep --regexp-ignore-case --all --branches? --tags? --remotes? --not --merges
  --no-merges --first-parent --reverse --topo-order --date-order --ancestry-path --left-right --cherry-pick --cherry
  --parents --no-walk? --full-history --simplify-by-decoration --oneline --graph --decorate? --no-decorate --pretty?
  --format? --date= --abbrev? --abbrev-commit --relative-date --follow --source`
const GIT_LOG: ReadOnlyCommand = {flags: `${GIT_DIFF} ${GIT_REVISIONS} -m`}
const GIT_REFS = '--sort= --format= --contains? --no-contains? --merged? --no-merged? --points-at= --color? --no-color'
const LISTING = ['-l', '--list', '--contains', '--no-contains', '--merged', '--no-merged']

/** By program, or by program and subcommand. */
export const READ_ONLY_COMMANDS: Readonly<Record<string, ReadOnlyCommand>> = {
  ':': ANYTHING,
  true: ANYTHING,
  false: ANYTHING,
  echo: ANYTHING,
  basename: ANYTHING,
  dirname: ANYTHING,
  printf: {operands: 'anything', first: {accepts: (format) => !/^-|%[^a-zA-Z%]*[hjlLtz]*n/.test(format)}},
  test: TEST,
  '[': TEST,
  exit: text(),
  'set -e': bare('-eux -o='),
  'set -eu': bare('-x -o='),
  'set -euo pipefail': bare(),
  'set -eo pipefail': bare(),
  'set -o pipefail': bare(),
  cd: names(),
  pwd: bare('-LP'),
  sleep: text(),
  seq: text('-w -s= -f='),
  expr: text(),
  tr: text('-cCdst'),
  which: text('-as'),
  type: text('-atpP'),
  'command -v': text(),
  'command -V': text(),
  whoami: bare(),
  id: text('-ugGnr'),
  groups: text(),
  uname: bare('-asnrvmpio --all'),
  hostname: bare('-s'),
  arch: bare(),
  nproc: bare('--all'),
  uptime: bare('-ps'),
  free: bare('-bkmght'),
  locale: bare('-a'),
  getconf: text(),
  date: {
    flags: '-uR -I? -d= --utc --date= --iso-8601? --rfc-3339=',
    maxOperands: 0,
    first: {accepts: (format) => format.startsWith('+')},
  },
  cal: text('-3y'),

  ls: names(`-1AaBbCcdFfGghiklmnopQqRrSstUuvXx -I= --all --almost-all --directory --human-readable --recursive --reverse
    --classify --inode --size --color? --sort= --time= --time-style= --full-time --group-directories-first --ignore=`),
  tree: names('-adfipugshDFrtCnJ -L= -I= -P= --dirsfirst --gitignore --noreport --prune --du --charset= --filelimit='),
  stat: names('-Lt -c= --format= --printf= --terse --dereference'),
  du: names('-abchkmsSx -d= --all --summarize --human-readable --total --max-depth= --apparent-size --exclude='),
  df: names('-ahHiklPT --human-readable'),
  realpath: names('-emqs --relative-to<'),
  readlink: names('-efmn'),
  fd: FD,
  fdfind: FD,
  file: {flags: '-bihLk --brief --mime --mime-type --mime-encoding', counts: true},
  wc: {flags: '-clLmw --bytes --chars --lines --words --max-line-length', counts: true},

  cat: {flags: '-AbeEnstTuv --number --show-all'},
  tac: {},
  nl: {flags: '-b= -n= -w= -s= -v= -i='},
  head: {flags: ENDS},
  tail: {flags: ENDS},
  rev: {},
  cut: {flags: '-sz -b= -c= -d= -f= --bytes= --characters= --delimiter= --fields= --complement --output-delimiter='},
  paste: {flags: '-s -d='},
  join: {flags: '-i -a= -v= -t= -j= -1= -2= -o= -e='},
  comm: {flags: '-123'},
  column: {flags: '-tx -s= -c='},
  fold: {flags: '-bs -w='},
  fmt: {flags: '-# -su -w='},
  expand: {flags: '-i -t='},
  sort: {
    flags:
      '-bdfghiMnRrVcCsuz -k= -t= --key= --field-separator= --numeric-sort --human-numeric-sort --version-sort --reverse --unique --stable --ignore-case',
  },
  uniq: {flags: '-cdDiu -f= -s= -w= --count --repeated --unique --ignore-case', maxOperands: 1},
  diff: {
    flags:
      '-abBciNpqrstuwy -U= -C= -W= -x= --unified? --brief --recursive --new-file --side-by-side --color? --exclude= --ignore-all-space --strip-trailing-cr --suppress-common-lines',
  },
  cmp: {flags: '-bls -n= --silent'},
  od: {flags: '-abcdovx -A= -t= -N= -j='},
  xxd: {flags: '-abipu -l= -s= -c= -g=', maxOperands: 1},
  hexdump: {flags: '-bcCdovx -n= -s='},
  strings: {flags: '-a -n= -t='},
  base64: {flags: '-d -w= --decode --wrap='},
  cksum: {},
  md5sum: CHECKSUM,
  shasum: CHECKSUM,
  sha1sum: CHECKSUM,
  sha256sum: CHECKSUM,
  sha512sum: CHECKSUM,

  grep: GREP,
  egrep: GREP,
  fgrep: GREP,
  rg: {
    flags: `-FPSUisvwxclnNoqHIabpu0. -e= -f< -g= -t= -T= -m= -A= -B= -C= -M= -d= -r= -j= --regexp= --file< --glob= --iglob=
      --type= --type-not= --type-list --files --hidden --no-ignore --no-ignore-vcs --fixed-strings --pcre2 --smart-case
      --ignore-case --case-sensitive --invert-match --word-regexp --line-regexp --multiline --multiline-dotall --count
      --count-matches --files-with-matches --files-without-match --line-number --no-line-number --column --heading
      --no-heading --with-filename --no-filename --only-matching --replace= --quiet --json --vimgrep --stats --trim
      --max-count= --max-depth= --max-columns= --max-filesize= --after-context= --before-context= --context= --color=
      --sort= --null --no-messages --text`,
    first: {instead: ['-e', '-f', '--regexp', '--file', '--files']},
  },
  sed: {flags: '-nErsuz -e= --quiet --silent --regexp-extended', first: {instead: ['-e'], accepts: isPlainSed}},
  awk: AWK,
  gawk: AWK,
  jq: {
    flags:
      '-cCMnrRjaSse --compact-output --raw-output --raw-input --null-input --sort-keys --slurp --exit-status --tab --indent=',
    first: {accepts: isPlainJq},
  },

  'git status': names(
    '-sbvz -u? --short --branch --long --verbose --porcelain? --untracked-files? --ignored? --show-stash',
  ),
  'git diff': {flags: GIT_DIFF},
  'git diff-tree': {flags: `${GIT_DIFF} -rt --root --no-commit-id`},
  'git log': GIT_LOG,
  'git show': GIT_LOG,
  'git shortlog': {flags: `${GIT_REVISIONS.replace('-n=', '')} -sne --summary --numbered --email`},
  'git rev-list': names(`${GIT_REVISIONS} --count --max-parents= --objects`),
  'git reflog': {...GIT_LOG, maxOperands: 0},
  'git reflog show': GIT_LOG,
  'git stash list': GIT_LOG,
  'git stash show': {flags: GIT_DIFF},
  'git blame': {flags: '-wlsefnpt -L= -M? -C? --porcelain --line-porcelain --date= --show-email --since='},
  'git grep': {...GREP, flags: `${GREP.flags} -pW --cached --untracked --name-only --heading --break --full-name`},
  'git branch': {...bare(`${GIT_REFS} -arvl --all --remotes --verbose --list --show-current`), unless: LISTING},
  'git tag': {...bare(`${GIT_REFS} -l -n? --list`), unless: LISTING},
  'git for-each-ref': text(`${GIT_REFS} --count=`),
  'git show-ref': text('-ds --head --heads --tags --verify --hash? --abbrev?'),
  'git symbolic-ref': {...text('-q --short --quiet'), maxOperands: 1},
  'git rev-parse': text(`-q --verify --quiet --short? --abbrev-ref? --symbolic-full-name --show-toplevel --show-prefix
    --show-cdup --git-dir --git-common-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository`),
  'git describe': text('--all --tags --always --long --contains --exact-match --dirty? --abbrev? --match='),
  'git merge-base': text('-a --all --is-ancestor --fork-point'),
  'git name-rev': text('--name-only --tags'),
  'git cherry': text('-v'),
  'git ls-files': names(
    '-cdmoisutvz --cached --deleted --modified --others --ignored --stage --unmerged --eol --directory --exclude-standard --error-unmatch --full-name',
  ),
  'git ls-tree': names('-drtlz --name-only --long --full-tree --full-name'),
  'git cat-file': {flags: '-tspe'},
  'git check-ignore': names('-vqn --verbose --no-index'),
  'git count-objects': bare('-vH'),
  'git remote': bare('-v --verbose'),
  'git remote get-url': text('--push --all'),
  'git worktree list': bare('-v --porcelain'),
  'git submodule status': names('--recursive --cached'),
  'git config': {
    flags: '--get --get-all --local --show-origin',
    maxOperands: 0,
    first: {accepts: (key) => /^(user|core|init|branch|pull|push|remote)\.[\w./-]+$/.test(key)},
  },

  'npm ls': text('-al --all --json --long --parseable --depth= --omit='),
  'npm list': text('-al --all --json --long --parseable --depth= --omit='),
  'npm explain': text('--json'),
  'npm root': bare(),
  'npm prefix': bare(),
  'npm pkg get': text('--json'),
  'pip list': bare('--format='),
  'pip3 list': bare('--format='),
  'pip freeze': bare(),
  'pip3 freeze': bare(),
  'pip show': text('-f --files'),
  'pip3 show': text('-f --files'),
  'go version': bare(),
  'go env': text(),
  'node -v': bare(),
  'npm -v': bare(),
  'ruby -v': bare(),
  'php -v': bare(),
  'python -V': bare(),
  'python3 -V': bare(),
  'cargo -V': bare(),
  'java -version': bare(),
  'git version': bare(),
  ...Object.fromEntries(
    `bash bun cargo clang cmake curl deno docker g++ gcc git java javac jq make node npm perl php pip pip3 python python3
    rg ruby rustc tsc uv`
      .split(/\s+/)
      .map((program) => [`${program} --version`, bare()]),
  ),
}

/** The tests and actions of find that only look, with how many values each takes. */
export const FIND_PRIMARIES: Readonly<Record<string, number>> = Object.fromEntries(
  [
    `( ) ! , -a -and -o -or -not -true -false -print -print0 -ls -prune -quit -empty -depth -xdev -mount -readable
    -writable -executable -daystart`,
    `-name -iname -path -ipath -wholename -regex -iregex -regextype -lname -type -size -perm -user -group -links -mtime
    -mmin -atime -amin -ctime -cmin -newer -newermt -maxdepth -mindepth -printf`,
  ].flatMap((primaries, values) => primaries.split(/\s+/).map((primary) => [primary, values])),
)

/** Variables that change how output looks, and never what runs. */
export const HARMLESS_VARIABLE = /^(CI|TZ|LANG|LANGUAGE|LC_[A-Z]+|TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR)$/

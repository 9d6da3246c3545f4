// The `git` that is first on a command's PATH. It grants nothing, since the mounts hold whichever git is run. It makes
// git's results right in spite of them, or refuses before anything has changed.
// Its variables start with `_`, so that it overwrites none that a hook inherits.
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import {CONFIG_FUNCTIONS} from './shim-config.ts'
import {FILE_FUNCTIONS} from './shim-files.ts'

export interface ShimSettings {
  /** The real git. */
  readonly git: string
  /** A file of lines, each `r` or `w` and a path, which say what can be written at the path and below. */
  readonly access: string
  /** The top of a work tree that has tracked files out of sight, or else empty. */
  readonly partial: string
  /** The ceiling that keeps any other git from finding that work tree, or else empty. */
  readonly ceiling: string
  /** The `ConfigWriter`'s folders. Empty over SSH. */
  readonly inbox: string
  readonly answers: string
}

const MAIN = String.raw`
_bin=§{0%/*}
_fail() { printf 'terminal221b: %s\n' "$@" >&2; exit 1; }
_real() { eval "\"\$_git\" $_options \"\$@\""; }
_ask() (
  export TERMINAL221B_GIT_COMPARES=1
  _real -c core.quotePath=false -c diff.relative=false "$@" 2>/dev/null </dev/null
)
_has() {
  _pattern=$1; shift
  for _word; do
    [ "$_word" = -- ] && break
    eval "case \$_word in $_pattern) return 0 ;; esac"
  done
  return 1
}
_locate() {
  _dir=$(_ask rev-parse --absolute-git-dir) || return
  _common=.; [ -s "$_dir/commondir" ] && read -r _common <"$_dir/commondir"
  _common=$(cd "$_dir" && cd "$_common" && pwd -P)
}
# Git looks in its exec path first for the git that it starts itself, as for an alias or the merge of a pull.
_follow() { PATH=$("$_git" --exec-path):$PATH; export GIT_EXEC_PATH="$_bin"; }

# Undo what an outer call set up. A wrapper that looks for the next git on PATH must not find this one again.
_path=:$PATH:
while case $_path in *:"$_bin":*) true ;; *) false ;; esac; do _path=§{_path%%:"$_bin":*}:§{_path#*:"$_bin":}; done
_path=§{_path#:}; PATH=§{_path%:}
[ "$GIT_EXEC_PATH" = "$_bin" ] && unset GIT_EXEC_PATH
if [ "$TERMINAL221B_GIT_SHADOW" ]; then
  _shadow=$TERMINAL221B_GIT_SHADOW
  unset GIT_COMMON_DIR TERMINAL221B_GIT_SHADOW
  _submit || exit
fi

_options= _count=0
_keep() { _count=$((_count + 1)); eval "_option$_count=\$1"; _options="$_options \"\$_option$_count\""; }
while [ $# -gt 1 ]; do
  case $1 in
    -C) [ -z "$2" ] || CDPATH= cd -P -- "$2" 2>/dev/null || break; shift ;;
    -c | --git-dir | --work-tree | --namespace | --config-env | --super-prefix) _keep "$1"; _keep "$2"; shift ;;
    -h | --help | -v | --version) break ;;
    -*) _keep "$1" ;;
    *) break ;;
  esac
  shift
done

case $1 in
  status | diff | diff-* | ls-files | blame | describe | checkout | switch | restore | reset | merge | rebase | pull | \
    cherry-pick | revert | rm) export TERMINAL221B_GIT_COMPARES=1 ;;
  *) unset TERMINAL221B_GIT_COMPARES ;;
esac
if [ "$_ceiling" ]; then
  [ "$GIT_CEILING_DIRECTORIES" = "$_ceiling" ] && unset GIT_CEILING_DIRECTORIES
  export GIT_DISCOVERY_ACROSS_FILESYSTEM=1
fi

_own_index= _shadowed=
case $1 in
  '' | -* | rev-parse | rev-list | log | show | cat-file | ls-tree | for-each-ref | show-ref | symbolic-ref | merge-base | \
    ls-remote | remote-* | index-pack | unpack-objects | pack-objects | clone | tag | version | help) ;;
  init) _prepare_init "$@" && { shift; set -- init --template= "$@"; _shadowed=1; } ;;
  config | remote | branch | push | fetch) _writes_config "$@" && _shadowed=1 ;;
  worktree) _check_worktree "$@"; _follow ;;
  submodule) _follow ;;
  submodule--helper) [ "$2" = update ] && _update_submodules "$@"; _writes_config "$@" && _shadowed=1 ;;
  status | diff | add | commit | ls-files | grep | blame | describe) _take_index ;;
  checkout | switch | restore | reset | merge | rebase | cherry-pick | revert | stash)
    _take_index
    _check_files "$@"
    _writes_config "$@" && _shadowed=1 ;;
  pull | bisect) _take_index; _follow; _writes_config "$@" && _shadowed=1 ;;
  *) if _ask config "alias.$1" >/dev/null; then _follow; else _take_index; fi ;;
esac
[ "$_own_index$_shadowed" ] || eval "exec \"\$_git\" $_options \"\$@\""

trap : HUP INT TERM
if [ "$_shadowed" ]; then _in_shadow "$@"; else _real "$@"; fi
_status=$?
[ -z "$_own_index" ] || _return_index || _status=1
exit $_status
`

export function shimScript(settings: ShimSettings): string {
  const assignments = Object.entries(settings).map(([name, value]) => `_${name}=${shellQuoted(value)}\n`)
  // A template cannot hold the shell's own dollar and brace, so `§` stands for that dollar.
  return `#!/bin/sh\n${assignments.join('')}${(CONFIG_FUNCTIONS + FILE_FUNCTIONS + MAIN).replaceAll('§', '$')}`
}

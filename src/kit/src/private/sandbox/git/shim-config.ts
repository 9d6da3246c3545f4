/**
 * The shim's part in changing config. Git replaces that file by a rename, which its read-only mount refuses. So git is
 * given a shadow of its common folder, with links to the real entries and a copy of the config, and the `ConfigWriter`
 * is asked to take over what changed.
 */
export const CONFIG_FUNCTIONS = String.raw`
_writes_config() {
  case $1 in
    config) ! _has '--get*|get|-l|--list|list|--show-*|--global|--system|--worktree|-f|--file*|--blob*' "$@" ;;
    remote) _has 'add|rename|remove|rm|set-url|set-branches' "$@" ;;
    branch) [ $# -gt 1 ] && ! _has '--show-current|--list|-a|--all|-v|-vv|--format*|--contains|--merged' "$@" ;;
    push) _has '-u*|-[!-]*u*|--set-u*' "$@" || [ "$(_ask config --bool push.autoSetupRemote)" = true ] ;;
    fetch | pull) _has '--set-u*' "$@" ;;
    checkout | switch) [ "$_guessed" ] || _has '-[bBcCt]*|-[!-]*[bBcCt]|--track*|--create*|--force-create*' "$@" ;;
    submodule--helper) _has 'init|--init|add|sync|deinit|set-url' "$@" ;;
    *) false ;;
  esac && _locate && [ -w "$_common" ] && [ ! -w "$_common/config" ]
}

# The root of a workspace with no repository has a .git that holds only the guarded files.
_prepare_init() {
  _target=. _skip=1
  for _word; do
    if [ "$_skip" ]; then _skip=; continue; fi
    case $_word in
      --bare | --separate-git-dir*) return 1 ;;
      -b | -qb | --initial-branch | --template | --object-format) _skip=1 ;;
      -*) ;;
      *) _target=$_word ;;
    esac
  done
  _common=$(CDPATH= cd -- "$_target/.git" 2>/dev/null && pwd -P) || return
  [ -w "$_common" ] || [ -e "$_common/HEAD" ] || [ "$GIT_DIR" ] ||
    _fail 'The sandbox starts no repository at the root of a workspace that is inside another repository or read-only,' \
      'nor over SSH or in a background job. Run git init yourself, or start one in a subfolder.'
  [ -z "$GIT_DIR" ] && [ -w "$_common" ] && [ -f "$_common/config" ] && [ ! -w "$_common/config" ] &&
    mkdir -p "$_common/objects" "$_common/refs" "$_common/info"
}

# Git would delete the files first, and then fail at the guards.
_check_worktree() {
  case $2 in remove | move) shift 2 ;; *) return ;; esac
  for _word; do
    [ -f "$_word/.git" ] && [ ! -w "$_word/.git" ] &&
      _fail "The sandbox guards $_word/.git, so that worktree was left alone. No setting allows more: run the command yourself."
  done
}

_submit() {
  [ -f "$_shadow/config.before" ] || return 0
  cmp -s "$_shadow/config.before" "$_shadow/config" && return
  if [ -z "$_inbox" ]; then
    echo "terminal221b: over SSH the sandbox cannot change git's config. Run this command yourself on that machine." >&2
    return 1
  fi
  _request=$(mktemp "$_inbox/XXXXXXXXXX") || return
  cp "$_shadow/config.before" "$_request.before" && cp "$_shadow/config" "$_request.after" &&
    cp "$_shadow/commondir" "$_request.folder" && : >"$_request.ready" || return
  _answer=$_answers/§{_request##*/} _tries=0
  until [ -f "$_answer" ]; do
    [ $((_tries += 1)) -le 3000 ] || { echo "terminal221b: git's config could not be changed." >&2; return 1; }
    sleep 0.01
  done
  rm -f "$_request" "$_request".*
  if [ -s "$_answer" ]; then printf 'terminal221b: ' >&2; cat "$_answer" >&2; return 1; fi
  cp "$_shadow/config" "$_shadow/config.before"
}

_in_shadow() {
  _shadow=$(mktemp -d) && ln -s "$_common"/* "$_shadow" && rm -f "$_shadow/config" "$_shadow/commondir" &&
    printf %s "$_common" >"$_shadow/commondir" &&
    cat "$_common/config" >"$_shadow/config" && cp "$_shadow/config" "$_shadow/config.before" || return
  # A relative include would be looked for beside the copy.
  while read -r _key _value; do
    case $_value in '' | /* | '~'*) ;; *) _keep -c; _keep "$_key=$_common/$_value" ;; esac
  done <<END
$(_ask config --file "$_shadow/config" --get-regexp '^include(if\..*)?\.path$')
END
  (_follow; export GIT_COMMON_DIR="$_shadow" TERMINAL221B_GIT_SHADOW="$_shadow"; _real "$@")
  _status=$?
  # Renaming the current branch replaces the link to HEAD.
  [ -h "$_shadow/HEAD" ] || [ ! -f "$_shadow/HEAD" ] ||
    { cp "$_shadow/HEAD" "$_common/HEAD.lock" && mv "$_common/HEAD.lock" "$_common/HEAD"; } || _status=1
  _submit || _status=1
  rm -rf "$_shadow"
  return $_status
}

# Git rewrites the config of each submodule that it updates, even to no effect, and no shadow reaches that far. So one
# that is there already is checked out here, and git is left the others. Returns if git is to do it all.
_update_submodules() {
  shift 2
  _has '--remote|--merge|--rebase|--reference*|--depth|--jobs|-j' "$@" && return
  _flags= _force= _quiet=
  _has '--force|-f' "$@" && _force=--force
  _has '--quiet|-q' "$@" && _quiet=--quiet
  for _word; do
    shift
    case $_word in --) ;; --init | --recursive) _flags="$_flags $_word" ;; -*) ;; *) set -- "$@" "$_word" ;; esac
  done
  _rows=$(_ask ls-files --stage -- "$@" | grep '^160000 ')
  _guarded() { [ -e "$1/.git" ] && [ ! -w "$("$_git" -C "$1" rev-parse --absolute-git-dir)/config" ]; }
  printf '%s\n' "$_rows" | { while read -r _ _id _ _path; do _guarded "$_path" && exit; done; exit 1; } || return 0
  printf '%s\n' "$_rows" | while read -r _ _id _ _path; do
    if ! _guarded "$_path"; then
      eval "\"\$_bin/git\" $_options submodule \$_quiet update \$_flags -- \"\$_path\"" </dev/null || exit
      continue
    fi
    if [ "$_force" ] || [ "$("$_git" -C "$_path" rev-parse HEAD)" != "$_id" ]; then
      "$_git" -C "$_path" cat-file -e "$_id" || "$_git" -C "$_path" fetch $_quiet </dev/null || exit
      "$_bin/git" -C "$_path" checkout -q $_force "$_id" || exit
      [ "$_quiet" ] || printf "Submodule path '%s': checked out '%s'\n" "$_path" "$_id"
    fi
    case $_flags in *--recursive*) "$_bin/git" -C "$_path" submodule $_quiet update $_flags </dev/null || exit ;; esac
  done
  exit
}
`

/**
 * The shim's part in keeping the work tree right. Where git cannot replace a file it complains, moves the branch all
 * the same and may exit 0. So the files that a command would write are worked out first. And tracked files that are out
 * of sight would pass for deleted, so git gets a copy of the index in which they are marked to be skipped.
 */
export const FILE_FUNCTIONS = String.raw`
# Of paths from the top of the work tree, those that cannot be written.
_locked() {
  _top=$_top awk 'NR == FNR { access[substr($0, 2)] = substr($0, 1, 1); next }
    $0 != "" {
      path = $0; sub(/^"/, "", path); path = ENVIRON["_top"] "/" path
      while (path != "" && !(path in access)) sub(/\/[^\/]*$/, "", path)
      if (path != "" && access[path] == "r") print
    }' "$_access" -
}

_take_index() {
  [ "$_partial" ] && [ -z "$GIT_INDEX_FILE" ] && _top=$(_ask rev-parse --show-toplevel) && [ "$_top" = "$_partial" ] &&
    _locate && [ -f "$_dir/index" ] || return 0
  _own_index=$(mktemp -d) && cp -p "$_dir/index" "$_own_index/index" || exit
  trap 'rm -rf "$_own_index"' EXIT
  export GIT_INDEX_FILE="$_own_index/index"
  _ask -C "$_top" ls-files --deleted | _locked | uniq >"$_own_index/unseen"
  _real -C "$_top" -c core.splitIndex=false update-index --skip-worktree --stdin <"$_own_index/unseen" &&
    "$_git" ls-files --stage -v -- :/ | cksum >"$_own_index/before" || exit
}

_return_index() {
  [ -w "$_dir" ] || return 0
  "$_git" ls-files --stage -v -- :/ | cksum | cmp -s - "$_own_index/before" && return
  _ask -C "$_top" ls-files | awk 'FILENAME != "-" { unseen[$0]; next } $0 in unseen' "$_own_index/unseen" - |
    _real -C "$_top" update-index --no-skip-worktree --stdin &&
    (set -C; cat "$GIT_INDEX_FILE" >"$_dir/index.lock") && touch -r "$GIT_INDEX_FILE" "$_dir/index.lock" &&
    mv "$_dir/index.lock" "$_dir/index"
}

_commit_of() { case $1 in -) set -- '@{-1}' ;; esac; _ask rev-parse -q --verify "$1^{commit}"; }
_differing() { _ask diff --name-only --no-renames --no-ext-diff --ignore-submodules "$@"; }
_touched_by() { _ask log --format= --name-only --no-renames --no-show-signature "$@"; }

# Takes the subcommand's operands, and prints the files that it would write.
_written() {
  case $_verb in
    checkout | switch)
      if [ "$_to" ] && [ $# -le 1 ]; then _differing HEAD "$_to" --; [ -z "$_forced" ] || _differing "$_to" --
      elif [ "$_to" ]; then shift; _differing "$_to" -- "$@"
      elif [ $# -gt 0 ]; then _differing -- "$@"
      elif [ "$_forced" ]; then _differing HEAD --
      fi ;;
    restore) [ $# = 0 ] || _differing §{_source:+"$_source"} -- "$@" ;;
    reset) _differing --cached "§{1:-HEAD}" --; [ -z "$_forced" ] || _differing "§{1:-HEAD}" -- ;;
    merge)
      [ $# -gt 0 ] || set -- '@{upstream}'
      [ -z "$_forced" ] && [ "$(_ask config --bool merge.autoStash)" != true ] || _differing HEAD --
      for _word; do _to=$(_commit_of "$_word") && { _differing "HEAD...$_to" -- || _differing HEAD "$_to" --; }; done ;;
    rebase)
      _differing HEAD --
      _to=$(_commit_of "§{1:-@{upstream\}}") || return 0
      _differing HEAD "§{_source:-$_to}" --; _differing HEAD "§{2:-HEAD}" --; _touched_by "$_to..§{2:-HEAD}" -- ;;
    cherry-pick | revert) [ $# = 0 ] || _touched_by --no-walk -m --first-parent "$@" -- ;;
    stash)
      case $1 in
        pop | apply | branch)
          [ "$1" = branch ] && shift
          case $2 in '') _to=stash ;; *[!0-9]*) _to=$2 ;; *) _to="stash@{$2}" ;; esac
          _differing "$_to^" "$_to" --; _ask ls-tree -r --full-tree --name-only "$_to^3" ;;
        list | show | drop | clear | create | store) ;;
        save) _differing HEAD -- ;;
        *) [ "$1" = push ] && shift; _differing HEAD -- "$@" ;;
      esac ;;
  esac
}

_check_files() {
  _verb=$1 _guessed= _to= _source= _forced= _next= _paths=
  shift
  _has '--abort|--continue|--skip|--quit|--help|-h' "$@" && return
  case $_verb in
    reset) _has '--hard|--merge|--keep' "$@" || return ;;
    restore)
      if _has '--staged|-S|-SW|-WS' "$@"; then _has '--worktree|-W|-SW|-WS' "$@" || return; _source=HEAD; fi ;;
  esac
  _locate && [ -w "$_dir" ] && _top=$(_ask rev-parse --show-toplevel) || return
  for _word; do
    shift
    case $_next in
      source) _source=$_word _next=; continue ;;
      skip) _next=; continue ;;
      paths) set -- "$@" "$_word"; continue ;;
    esac
    case $_verb:$_word in
      *:--) _next=paths ;;
      restore:-s | restore:--source | rebase:--onto) _next=source ;;
      restore:--source=* | rebase:--onto=*) _source=§{_word#*=} ;;
      *:-f | *:--force | *:--hard | *:--discard-changes | *:--autostash | checkout:-qf | checkout:-fq) _forced=1 ;;
      checkout:-[bB] | checkout:-[!-]*[bB] | switch:-[cC] | switch:-[!-]*[cC] | switch:--*create | *:--orphan | \
        merge:-[msXF] | rebase:-[sXx] | stash:-m | cherry-pick:-[mX] | revert:-[mX] | *:--message | *:--strategy | \
        *:--exec) _next=skip ;;
      *:-?*) ;;
      *) set -- "$@" "$_word"; _paths=§{_paths:-no} ;;
    esac
  done
  case $_verb:$_paths in
    checkout:no | switch:no)
      _to=$(_commit_of "$1") ||
        { [ $# = 1 ] && _guessed=$(_ask for-each-ref --count=1 --format='%(objectname)' "refs/remotes/*/$1"); _to=$_guessed; } ;;
  esac
  # A stand-in is another inode, and git would replace it for that alone.
  _ask update-index -q --refresh >/dev/null
  _names=$(_written "$@" | _locked | sort -u | head -n 5 | paste -s -d ' ' -)
  [ -z "$_names" ] || _fail "git $_verb was not run, because it would change what is read-only in the sandbox: $_names" \
    'Outside the workspace, --add-dir or sandbox.writable allows that. For a hidden file, add its full path to' \
    "sandbox.readable. Git's hooks and .terminal221b are always read-only: for those, run the command yourself."
}
`

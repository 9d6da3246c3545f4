// The script that runs one command in a session of its own. It tidies up by itself, so it needs no link to end well.
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import type {Launch} from '../sandbox/backend.ts'
import type {Placeholder} from '../sandbox/placeholders.ts'
import {withEnvironment} from './remote-host.ts'
import {call, FUNCTIONS, PREAMBLE} from './shell.ts'

export interface RemoteLaunch {
  readonly launch: Launch
  /** Outermost first. */
  readonly placeholders: readonly Placeholder[]
  readonly ownFolder: string
  readonly scratch: string
}

/**
 * Commands hold a shared lock while they need the placeholders, and the last to leave removes them all. Each is
 * recorded before it is made, so those of a command that was killed go too.
 */
const PLACEHOLDERS = `hold() {
  kind "$2" >/dev/null && return
  printf '%s\\n' "$1" >>"$own/placeholders" || return
  if [ $# = 3 ]; then printf %s "$3" >"$2"; else mkdir "$2" || [ -d "$2" ]; fi
}
drop() {
  unlinked "$1" || return
  if [ $# = 2 ]; then [ -f "$1" ] && printf %s "$2" | cmp -s - "$1" && rm -f "$1"; else rmdir "$1"; fi && removed=1
}
sweep() {
  flock -u 8 && flock -xn 8 && [ -f "$own/placeholders" ] || return
  (removed=1; while [ "$removed" ]; do removed=; . "$own/placeholders"; done)
  rm -f "$own/placeholders"
}`

/** Standard input is the lifeline: when it ends, by our wish or with the link, so does the command. */
const WATCH = `watch() {
  trap '' HUP PIPE TERM
  read -r line <&7
  inner=$(awk -F '[ ,]+' '$2 == "\\"child-pid\\":" { print $3; exit }' "$scratch/report")
  if [ "$inner" ]; then kill -s TERM -- "-$inner"; sleep 2; fi
  kill -s TERM -- "-$$"
  sleep 2
  rm -f "$scratch/pid"
  kill -s KILL -- "-$$"
}`

/** Both streams show `mark` once the login scripts have had their say. */
export function launcher({launch, placeholders, ownFolder, scratch}: RemoteLaunch, mark: string): string {
  const holding = placeholders.map(({path, contents}) => {
    const words = contents === undefined ? [path] : [path, contents]
    return call('hold', call('drop', ...words), ...words)
  })
  const guarding = launch.readReport ? ['command exec 8>>"$own/lock"', 'flock -s 8', ...holding] : []
  const inputs = (launch.inputs ?? []).map((path, index) => `${index + 4}<${shellQuoted(path)}`)
  const command = withEnvironment(launch.env, [launch.program, ...launch.args])
  return `${PREAMBLE}\n${FUNCTIONS}\n${PLACEHOLDERS}\n${WATCH}
own=${shellQuoted(ownFolder)} scratch=${shellQuoted(scratch)}
{
  exec 7<&0 </dev/null
  trap : HUP PIPE TERM
  echo $$ >"$scratch/pid"
  watch >/dev/null 2>&1 &
  printf ${mark}; printf ${mark} >&2
  if ${[...guarding, call('cd', launch.cwd)].join(' &&\n')}; then
    exec 6>&2 2>/dev/null
    (exec ${command} 2>&6 ${launch.readReport ? '3>"$scratch/report"' : ''} ${inputs.join(' ')} 6>&- 7<&- 8>&-)
    status=$?
  else status=unstarted; fi
  ${launch.readReport ? 'sweep >/dev/null 2>&1' : ''}
  echo $status >"$scratch/status"
  rm -f "$scratch/pid"
  kill -s KILL -- "-$$"
  exit
}
`
}

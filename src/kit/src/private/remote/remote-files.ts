import {posix} from 'node:path'
import {CliError, type FileStore, type Replacement} from '@terminal221b/contracts'
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import {stagedBeside} from '../storage/unfinished-writes.ts'
import type {HostInfo} from './host-info.ts'
import type {SshLink} from './ssh-link.ts'
import {call, measureOf, printing} from './shell.ts'

const STALE_STATUS = 9

const FUNCTIONS = `stale() { printf %s "$1"; exit ${STALE_STATUS}; }
folder() { unlinked "$1" && { [ -d "$1" ] || mkdir "$1"; }; }
keep_owner() { set -f; set -- "$1" $(ls -ldn "$2"); set +f; chown "$4:$5" "$1" 2>/dev/null || :; }`

/** `a/b/c` gives `a` and `a/b`. */
const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({index}) => path.slice(0, index))

/**
 * A write is one script, which the remote shell starts only once it has all of it and then runs to its end, link or no
 * link. It must also claim a ticket, which `abandon` takes away: so one that arrives late cannot undo a recovery.
 */
export function remoteFiles(link: SshLink, root: string, {umask, ownFolder}: HostInfo): FileStore {
  const absolute = (path: string): string => posix.join(root, path)
  const ticketOf = (changeId: string): string => shellQuoted(`${ownFolder}/write-${changeId}`)

  function script(changeId: string, files: readonly Replacement[]): string {
    const stagedFor = (path: string): string => absolute(stagedBeside(path, changeId))
    const written = files.filter(({after}) => after)
    const folders = new Set(written.flatMap(({path, before}) => (before ? [] : foldersOf(path))))
    const staging = files.flatMap(({path, before, after}) => {
      if (!after) return []
      const staged = stagedFor(path)
      return [
        `${call('unlinked', absolute(path))} || ${call('stale', path)}`,
        `(set -C; umask 077; ${printing(after.bytes)} >${shellQuoted(staged)}) || exit`,
        before ? call('keep_owner', staged, absolute(path)) : '',
        `${call('chmod', after.mode.toString(8), staged)} || exit`,
      ]
    })
    // The upload takes time, so the files are compared with what was reviewed once more, byte for byte.
    const checks = files.map(({path, before}) => {
      const file = shellQuoted(absolute(path))
      const same = before ? `[ -f ${file} ] && ${printing(before.bytes)} | cmp -s - ${file}` : `[ ! -e ${file} ]`
      return `unlinked ${file} && ${same} || ${call('stale', path)}`
    })
    const ticket = ticketOf(changeId)
    const leftovers = written.map(({path}) => call('rm -f', stagedFor(path)))
    return [
      FUNCTIONS,
      `mv ${ticket} ${ticket}.$$ || exit`,
      '(',
      ...[...folders].map((folder) => `${call('folder', absolute(folder))} || exit`),
      ...staging,
      ...checks,
      ...files.map(
        ({path, after}) =>
          `${after ? call('mv -f', stagedFor(path), absolute(path)) : call('rm -f', absolute(path))} || exit`,
      ),
      ')',
      'status=$?',
      `[ $status = 0 ] || { :\n${leftovers.join('\n')}\n} 2>/dev/null`,
      `rm -f ${ticket}.$$; exit $status`,
    ].join('\n')
  }

  return {
    newFileMode: 0o666 & ~umask,

    async stat(path) {
      const file = shellQuoted(absolute(path))
      const [row] = await link.ask(`if kind ${file} >/dev/null; then ls -ldn ${file}; fi`)
      return measureOf(row?.toString() ?? '')
    },

    async replace(changeId, files) {
      if (files.length === 0) return
      await link.ask(`umask 077; ${call('mkdir -p', ownFolder)} && printf '' >${ticketOf(changeId)}`)
      const reply = await link.connection.request(script(changeId, files))
      if (reply.status === STALE_STATUS) {
        const message = `The diff is stale: ${reply.parts[0]?.toString()} changed after it was made. Nothing was written.`
        throw new CliError('stale', message, ['Read the file again, and make the change anew.'])
      }
      link.succeeded(reply)
    },

    async abandon(changeId, paths) {
      const ticket = ticketOf(changeId)
      const staged = paths.map((path) => shellQuoted(absolute(stagedBeside(path, changeId))))
      await link.ask(`rm -f ${ticket} || exit
for claim in ${ticket}.*; do
  waited=0
  while [ -e "$claim" ] && kill -0 "\${claim##*.}" 2>/dev/null; do
    [ $((waited += 1)) -le 60 ] || { echo 'the write is still going on' >&2; exit 1; }
    sleep 1
  done
  rm -f "$claim"
done
${staged.map((path) => `if [ -f ${path} ] && unlinked ${path}; then rm -f ${path} || exit; fi`).join('\n')}`)
    },

    async removeEmptyFolders(folders) {
      const paths = [...new Set(folders)].sort().reverse().map(absolute)
      if (paths.length === 0) return
      await link.ask(`${paths.map((path) => `${call('unlinked', path)} && ${call('rmdir', path)}`).join('\n')}\n:`)
    },
  }
}

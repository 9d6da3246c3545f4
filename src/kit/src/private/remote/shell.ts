// All that runs on the remote machine is POSIX shell, sent over standard input. Every path in it is absolute and quoted.
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import type {FileInfo} from '../storage/disk.ts'
import {encodeBytes} from '../text/stray-bytes.ts'

const PRINTED_AT_ONCE = 32 * 1024

/** The system's own tools come first, since a project may have a folder on the user's PATH. */
export const PREAMBLE = `cd /
PATH=/usr/bin:/bin:/usr/sbin:/sbin:$PATH LC_ALL=C
export PATH LC_ALL
unset CDPATH BLOCK_SIZE LS_BLOCK_SIZE BLOCKSIZE`

export const TOOLS = 'awk cat chmod cmp env find head ls mkdir mv readlink rm rmdir sleep uname'.split(' ')

export const FUNCTIONS = `
next() { printf '%s/' "$mark"; }
kind() { if [ -L "$1" ]; then printf l; else kind_at "$1"; fi; }
kind_at() {
  if [ -f "$1" ]; then printf f
  elif [ -d "$1" ]; then printf d
  elif [ -S "$1" ]; then printf s
  elif [ -p "$1" ]; then printf p
  elif [ -e "$1" ]; then printf o
  else return 1; fi
}
real() {
  if [ -d "$1" ] && cd -P "$1"; then printf '%s\\n' "$PWD"
  elif [ -L "$1" ]; then [ -e "$1" ] && readlink -f "$1"
  elif [ -e "$1" ]; then cd -P "\${1%/*}/" && printf '%s\\n' "\${PWD%/}/\${1##*/}"; fi
}
target() { [ -L "$1" ] && readlink "$1"; }
may() { test "$1" "$2" && printf +; }
list() {
  [ -d "$1" ] || return
  [ -r "$1" ] && cd -P "$1" || { printf !; return; }
  printf +
  for name in * .*; do
    case $name in . | ..) continue ;; esac
    kind "$name" && printf '%s/' "$name"
  done
}
about() { [ -e "$1" ] && ls -ldnL "$1"; }
bytes() { [ -f "$1" ] || return; if [ -r "$1" ]; then printf +; head -c "$2" "$1" || exit; else printf !; fi; }
unlinked() { cd -P "\${1%/*}/" && [ "\${PWD%/}/\${1##*/}" = "$1" ] && [ ! -L "$1" ]; }
`

/** A command whose words are all taken as they are. */
export const call = (name: string, ...words: readonly string[]): string => [name, ...words.map(shellQuoted)].join(' ')

/** A command that prints these bytes. It needs no decoder, and no shell has to carry a NUL or a stray byte. */
export function printing(contents: string | Uint8Array): string {
  const text = (typeof contents === 'string' ? encodeBytes(contents) : Buffer.from(contents)).toString('latin1')
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`
  const steps = [':']
  for (let at = 0; at < text.length; at += PRINTED_AT_ONCE) {
    steps.push(`printf '${text.slice(at, at + PRINTED_AT_ONCE).replace(/^-|[^ -~\n]|['%\\]/g, octal)}'`)
  }
  return `{ ${steps.join(' &&\n')}; }`
}

export interface Measure extends FileInfo {
  readonly links: number
}

/** From a row of `ls -ln`, since `stat` differs from system to system. */
export function measureOf(row: string): Measure | undefined {
  const [, type, bits = '', links, size] = /^(.)(\S{9})\S?\s+(\d+)\s+\d+\s+\d+\s+(\d+)/.exec(row) ?? []
  if (!type) return undefined
  const plain = Number.parseInt(bits.replace(/[-ST]/g, '0').replace(/[a-z]/g, '1'), 2)
  const special = [2, 5, 8].reduce((sum, at) => sum * 2 + Number(/[st]/i.test(bits.charAt(at))), 0)
  return {isFile: type === '-', size: Number(size), mode: (special << 9) | plain, links: Number(links)}
}

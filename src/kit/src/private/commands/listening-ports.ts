// From Linux's /proc. Elsewhere the lists are empty.
import {readdirSync, readFileSync, readlinkSync} from 'node:fs'
import {orUndefined} from '../storage/disk.ts'

/** Local address and port, remote address, the state LISTEN, five more columns, and the inode. */
const LISTENER = /^ *\d+: \w+:(\w{4}) \S+ 0A(?: +\S+){5} +(\d+)/gm

const textOf = (path: string): string => orUndefined(() => readFileSync(path, 'latin1')) ?? ''
const namesIn = (folder: string): string[] => orUndefined(() => readdirSync(folder)) ?? []

/** Those of the network that the process is in. */
export function listenersSeenBy(pid: string): {port: number; inode: string}[] {
  const table = textOf(`/proc/${pid}/net/tcp`) + textOf(`/proc/${pid}/net/tcp6`)
  return Array.from(table.matchAll(LISTENER), ([, port = '', inode = '']) => ({port: Number.parseInt(port, 16), inode}))
}

function withDescendants(root: string): string[] {
  const children = new Map<string, string[]>()
  for (const pid of namesIn('/proc').filter((name) => /^\d+$/.test(name))) {
    const parent = /^.*\) \S (\d+)/s.exec(textOf(`/proc/${pid}/stat`))?.[1] ?? ''
    children.set(parent, [...(children.get(parent) ?? []), pid])
  }
  const found = [root]
  for (const pid of found) found.push(...(children.get(pid) ?? []))
  return found
}

/** The TCP ports that a process and its descendants listen on. */
export function portsOf(root: number): number[] {
  const pids = withDescendants(String(root))
  const held = new Set(
    pids.flatMap((pid) =>
      namesIn(`/proc/${pid}/fd`).map((fd) => orUndefined(() => readlinkSync(`/proc/${pid}/fd/${fd}`))),
    ),
  )
  const own = listenersSeenBy(pids.at(-1) ?? '').filter(({inode}) => held.has(`socket:[${inode}]`))
  return [...new Set(own.map(({port}) => port))].sort((a, b) => a - b)
}

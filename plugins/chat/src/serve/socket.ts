import {once} from 'node:events'
import {lstatSync, mkdtempSync, rmSync, symlinkSync} from 'node:fs'
import {connect, type Socket} from 'node:net'
import {basename, dirname, join} from 'node:path'
import {CliError, hasCode} from '@terminal221b/contracts'

/** macOS's limit, and Linux's is 107. Node cuts a longer path short without a word. */
const MAX_ADDRESS_BYTES = 103

export interface Address {
  readonly path: string
  release(): void
}

/** A name for the socket that is short enough to use. The socket itself stays in its private, hidden folder. */
export function addressOf(path: string): Address {
  if (Buffer.byteLength(path) <= MAX_ADDRESS_BYTES) return {path, release() {}}
  // TMPDIR may be as long.
  const folder = mkdtempSync('/tmp/terminal221b-')
  symlinkSync(dirname(path), join(folder, 'to'))
  return {path: join(folder, 'to', basename(path)), release: () => rmSync(folder, {recursive: true, force: true})}
}

/** A client hands over its keys and a server runs commands, so each must know that the other is the same user. */
export function requirePrivateFolder(path: string): void {
  const folder = dirname(path)
  const stats = lstatSync(folder)
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return
  throw new CliError('refused', `${folder} is not a folder that only you can open.`, [
    'Remove it, and start the server again.',
  ])
}

/** Undefined if nothing listens there, as after the server was killed. */
export async function dial(path: string): Promise<Socket | undefined> {
  let address: Address | undefined
  try {
    requirePrivateFolder(path)
    address = addressOf(path)
    const socket = connect(address.path)
    await once(socket, 'connect')
    // A failure also closes it, which is what its channel goes by.
    return socket.on('error', () => {})
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ENOTSOCK')) return undefined
    throw error
  } finally {
    address?.release()
  }
}

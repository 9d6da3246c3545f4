import {randomBytes} from 'node:crypto'
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs'
import {dirname, join} from 'node:path'
import {CliError, hasCode, writingTo} from '@terminal221b/contracts'

type Data = string | Uint8Array

export const PRIVATE_FILE = 0o600
const PERMISSIONS = 0o7777
const UNSUPPORTED = ['EPERM', 'EINVAL', 'ENOSYS', 'ENOTSUP']
const OPEN_STREAM = /^\/dev\/(std|fd\/)/

/**
 * A nearly full disk takes part of a write and reports no error. `writeFileSync` goes on until it gets one, which the
 * libraries for this job do not: they put the short file in place of the good one.
 */
function writeNew(path: string, data: Data, mode: number | undefined, finish?: (descriptor: number) => void): void {
  const descriptor = openSync(path, 'wx', mode)
  try {
    writeFileSync(descriptor, data)
    finish?.(descriptor)
    fsyncSync(descriptor)
  } catch (error) {
    rmSync(path, {force: true})
    throw error
  } finally {
    closeSync(descriptor)
  }
}

/** Only root may give a file away, and some file systems have neither owners nor modes. */
function inherit(descriptor: number, {uid, gid}: Stats, mode: number): void {
  for (const step of [() => fchownSync(descriptor, uid, gid), () => fchmodSync(descriptor, mode)]) {
    try {
      step()
    } catch (error) {
      if (!hasCode(error, ...UNSUPPORTED)) throw error
    }
  }
}

const draftBeside = (path: string): string => join(dirname(path), `.terminal221b-${randomBytes(6).toString('hex')}.tmp`)

/** Whole or not at all, so nothing stands in the way of a second try. Throws `EEXIST` if the name is taken. */
export function createFile(path: string, data: Data, mode?: number): void {
  writingTo(path, () => {
    const draft = draftBeside(path)
    writeNew(draft, data, mode)
    try {
      // Unlike a rename, a link fails if another process got there first.
      linkSync(draft, path)
    } catch (error) {
      // A memory stick has no links.
      if (!hasCode(error, ...UNSUPPORTED)) throw error
      writeNew(path, data, mode)
    } finally {
      rmSync(draft, {force: true})
    }
  })
}

/** Whole or not at all. A link is followed, and an earlier file's owner is kept, as is its mode unless one is given. */
export function replaceFile(path: string, data: Data, mode?: number): void {
  writingTo(path, () => {
    const earlier = statSync(path, {throwIfNoEntry: false})
    // A pipe or a device must stay what it is, and so must a file that the shell has open for us.
    if (earlier && (!earlier.isFile() || OPEN_STREAM.test(path))) return writeFileSync(path, data)
    const target = earlier ? realpathSync(path) : path
    const draft = draftBeside(target)
    try {
      if (!earlier) writeNew(draft, data, mode)
      else writeNew(draft, data, PRIVATE_FILE, (file) => inherit(file, earlier, mode ?? earlier.mode & PERMISSIONS))
      renameSync(draft, target)
    } catch (error) {
      // A file that is mounted into a container by itself can only be written in place.
      if (!hasCode(error, 'EBUSY')) throw error
      writeFileSync(target, data)
    } finally {
      if (existsSync(draft)) rmSync(draft)
    }
  })
}

/** As `replaceFile`, and makes the folders on the way. */
export function writeOutputFile(path: string, data: Data): void {
  mkdirSync(dirname(path), {recursive: true})
  replaceFile(path, data)
}

/** A new file for the user that holds what was said in a session, so that only they can read it. */
export function writeExport(path: string, data: Data): void {
  try {
    createFile(path, data, PRIVATE_FILE)
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error
    throw new CliError('already_exists', `${path} exists, and an export never overwrites.`, ['Choose another name.'])
  }
}

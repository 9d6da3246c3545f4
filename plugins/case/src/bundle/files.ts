import {isUtf8} from 'node:buffer'
import {existsSync, realpathSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {CliError} from '@terminal221b/contracts'
import {readInputFile} from '@terminal221b/kit/files'
import {jsonText, MAX_JSON_BYTES, parseJson} from '@terminal221b/kit/json'
import {outputFolder, PRIVATE_FILE, replaceFile} from '@terminal221b/kit/storage'
import {formatBytes, markedEncoding} from '@terminal221b/kit/text'

/** Bytes in another encoding would be read as U+FFFD, and then signed or written back that way. */
export function readCaseFile(path: string): unknown {
  const bytes = readInputFile(path, MAX_JSON_BYTES)
  if (markedEncoding(bytes)?.startsWith('utf-16') || isUtf8(bytes)) return parseJson(bytes, path)
  throw new CliError('invalid_input', `${path} is not in UTF-8, or in UTF-16 with a byte-order mark.`, [
    'Save it as UTF-8.',
  ])
}

function requireFolderOf(path: string): void {
  if (!existsSync(dirname(path))) {
    throw new CliError('not_found', `The folder ${dirname(path)} does not exist.`, ['Create it first.'])
  }
}

/** Whole or not at all. A new file is private, since a case describes faults that are not fixed yet. */
export function saveFile(path: string, data: string | Buffer): void {
  requireFolderOf(path)
  replaceFile(path, data, existsSync(path) ? undefined : PRIVATE_FILE)
}

/** The bytes of a JSON file, refused if we could not read them back. */
export function jsonBytes(value: unknown, name: string): Buffer {
  const bytes = Buffer.from(jsonText(value))
  if (bytes.length <= MAX_JSON_BYTES) return bytes
  throw new CliError(
    'limit_exceeded',
    `${name} would be written larger than the limit of ${formatBytes(MAX_JSON_BYTES)}.`,
    ['Split it into several bundles.'],
  )
}

export function requireNewFile(path: string): void {
  requireFolderOf(path)
  if (existsSync(path)) throw new CliError('already_exists', `${path} exists.`, ['Remove it, or name another file.'])
}

export function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b)
}

/** Keeps two commands that change one bundle from losing each other's records. */
export function whileEditing<T>(path: string, signal: AbortSignal, work: () => Promise<T> | T): Promise<T> {
  requireFolderOf(path)
  const file = existsSync(path) ? realpathSync(path) : path
  return outputFolder(dirname(file)).withLock(
    join(dirname(file), `.${basename(file)}.lock`),
    {name: path, signal},
    work,
  )
}

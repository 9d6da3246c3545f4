import {createHash} from 'node:crypto'
import {closeSync, openSync, readSync, realpathSync, statSync} from 'node:fs'
import {isAbsolute, relative, resolve, sep} from 'node:path'
import {fileURLToPath, pathToFileURL} from 'node:url'
import {CliError, messageOf} from '@terminal221b/contracts'
import type {SourceRecord} from '@terminal221b/contracts/records/case-bundle'
import {KB} from '@terminal221b/kit/text'
import {named} from './records.ts'

const LOCAL = 'local://'

export type SourcePlace =
  | {readonly status: 'found'; readonly path: string}
  | {readonly status: 'missing'; readonly reason: string}
  | {readonly status: 'unverifiable-here'}

export interface SourceCheck {
  readonly status: 'verified' | 'mismatch' | 'missing' | 'unverifiable-here'
  readonly problem?: string
}

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}

/** The regular file that a source's URI names. Nothing is ever fetched. */
export function locateSource(uri: string, baseDir: string): SourcePlace {
  const missing = (reason: string): SourcePlace => ({status: 'missing', reason})
  const isLocal = uri.startsWith(LOCAL)
  // The parser turns the host `localhost` into none.
  if (!isLocal && !(/^file:\/\//i.test(uri) && URL.parse(uri)?.host === '')) {
    return {status: 'unverifiable-here'}
  }
  try {
    const written = isLocal ? uri.slice(LOCAL.length) : fileURLToPath(uri)
    const path = resolve(baseDir, written)
    if (isLocal && (written === '' || isAbsolute(written) || !isInside(resolve(baseDir), path))) {
      return missing('its path is not inside the base directory')
    }
    const stats = statSync(path, {throwIfNoEntry: false})
    if (!stats?.isFile()) return missing(`${path} ${stats ? 'is not a regular file' : 'does not exist'}`)
    if (isLocal && !isInside(realpathSync(baseDir), realpathSync(path))) {
      return missing('a symbolic link leads it out of the base directory')
    }
    return {status: 'found', path}
  } catch (error) {
    return missing(messageOf(error))
  }
}

/** In pieces, since a capture can be larger than memory. */
export function digestOfFile(path: string): string {
  const stats = statSync(path, {throwIfNoEntry: false})
  if (!stats) throw new CliError('not_found', `${path} does not exist.`, ['Check the path.'])
  if (!stats.isFile()) throw new CliError('invalid_input', `${path} is not a regular file.`, ['Name one saved file.'])
  const hash = createHash('sha256')
  const piece = Buffer.allocUnsafe(256 * KB)
  const descriptor = openSync(path, 'r')
  try {
    for (let count; (count = readSync(descriptor, piece)) > 0;) hash.update(piece.subarray(0, count))
  } finally {
    closeSync(descriptor)
  }
  return `sha256:${hash.digest('hex')}`
}

/** `local://` for a file under `baseDir`, which keeps the bundle portable, and `file://` for any other. */
export function uriOfFile(path: string, baseDir: string): string {
  const base = realpathSync(baseDir)
  const file = realpathSync(path)
  return isInside(base, file) ? LOCAL + relative(base, file).replaceAll(sep, '/') : pathToFileURL(file).href
}

/** Reads each file once, however many revisions cite it. */
export function sourceChecker(baseDir: string): (source: SourceRecord) => SourceCheck {
  const digests = new Map<string, string>()
  return ({sourceId, uri, contentDigest}) => {
    const failed = (status: 'missing' | 'mismatch', why: string): SourceCheck => ({
      status,
      problem: `${named('sources', sourceId)} (${uri}): ${status}: ${why}`,
    })
    const place = locateSource(uri, baseDir)
    if (place.status !== 'found') return place.status === 'missing' ? failed('missing', place.reason) : place
    try {
      const actual = digests.get(place.path) ?? digestOfFile(place.path)
      digests.set(place.path, actual)
      if (actual === contentDigest) return {status: 'verified'}
      return failed('mismatch', `the bundle says ${contentDigest} and the file is ${actual}`)
    } catch (error) {
      return failed('missing', messageOf(error))
    }
  }
}

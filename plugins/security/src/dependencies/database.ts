// Fetches OSV's archives.
import {createWriteStream, mkdirSync, renameSync, rmSync, statSync, utimesSync} from 'node:fs'
import {open} from 'node:fs/promises'
import {dirname} from 'node:path'
import {pipeline} from 'node:stream/promises'
import {CliError, messageOf, nearest, type RunContext, styled} from '@terminal221b/contracts'
import type {
  SecurityUpdateDatabaseInput,
  SecurityUpdateDatabaseResult,
} from '@terminal221b/contracts/commands/security-update-database'
import {archiveOf, archivePath, ECOSYSTEMS, formatOf} from '@terminal221b/kit/dependencies'
import {listWorkspace} from '@terminal221b/kit/scanning'

type Update = SecurityUpdateDatabaseResult['databases'][number]

const PUBLISHED = 'https://osv-vulnerabilities.storage.googleapis.com'
const TIME_LIMIT_MS = 30 * 60_000
const MAX_REDIRECTS = 5
/** A zip file ends with this mark, 18 more bytes and a comment. */
const ZIP_END = Buffer.from('PK\x05\x06')
const MAX_ZIP_END_BYTES = 22 + 0xffff

async function isWholeZip(path: string): Promise<boolean> {
  const file = await open(path, 'r')
  try {
    const position = Math.max(0, (await file.stat()).size - MAX_ZIP_END_BYTES)
    return (await file.read({buffer: Buffer.alloc(MAX_ZIP_END_BYTES), position})).buffer.includes(ZIP_END)
  } finally {
    await file.close()
  }
}

async function get(url: string, init: RequestInit, redirects = MAX_REDIRECTS): Promise<Response> {
  const {proxiedFetch, unreachable} = await import('@terminal221b/kit/network')
  const response = await proxiedFetch(url, init).catch((error: unknown) => {
    throw unreachable(url, error)
  })
  const next = URL.parse(response.headers.get('location') ?? '', url)
  const isMoved = [301, 302, 303, 307, 308].includes(response.status) && redirects > 0
  return isMoved && next && ['https:', new URL(url).protocol].includes(next.protocol)
    ? get(next.href, init, redirects - 1)
    : response
}

/** The old archive stays until the new one is whole. */
async function save({body}: Response, path: string): Promise<void> {
  const partial = `${path}.${process.pid}.partial`
  mkdirSync(dirname(path), {recursive: true})
  try {
    await pipeline(body ?? [], createWriteStream(partial))
    if (!(await isWholeZip(partial))) throw new Error('what the server sent is not a whole zip file')
    renameSync(partial, path)
  } finally {
    rmSync(partial, {force: true})
  }
}

async function update(ecosystem: string, base: string, context: RunContext): Promise<Update> {
  const held = archiveOf(ecosystem, context)
  const path = held?.path ?? archivePath(ecosystem, context)
  const url = `${base}/${ecosystem}/all.zip`
  const {origin} = new URL(url)
  context.terminal.note(styled('dim', `Fetching the ${ecosystem} advisories from ${origin}\n`))
  const headers = held ? {'if-modified-since': held.fetched.toUTCString()} : undefined
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(TIME_LIMIT_MS)])
  try {
    const response = await get(url, {headers, signal})
    const isCurrent = response.status === 304 && held && (await isWholeZip(path))
    // A damaged archive looks as fresh as a good one to the server.
    const fresh = response.status === 304 && !isCurrent ? await get(url, {signal}) : response
    if (isCurrent) utimesSync(path, new Date(), new Date())
    else if (fresh.status === 200) await save(fresh, path)
    else throw new Error(`${origin} answered with status ${fresh.status}`)
    return {ecosystem, status: isCurrent ? 'unchanged' : 'updated', path, bytes: statSync(path).size}
  } catch (error) {
    context.signal.throwIfAborted()
    if (error instanceof CliError) throw error
    throw new CliError('io_error', `The ${ecosystem} advisories were not updated: ${messageOf(error)}.`, [
      'What was there before is kept. Check the address and try again.',
    ])
  }
}

function ecosystemNamed(name: string): string {
  const ecosystem = ECOSYSTEMS.find((each) => each.toLowerCase() === name.toLowerCase())
  if (ecosystem) return ecosystem
  const meant = nearest(name, [...ECOSYSTEMS])
  throw new CliError('invalid_input', `There is no ecosystem named ${name}.`, [
    meant ? `Did you mean ${meant}?` : `The ecosystems are: ${ECOSYSTEMS.join(', ')}.`,
  ])
}

export async function updateDatabase(
  {ecosystems, from = PUBLISHED}: SecurityUpdateDatabaseInput,
  context: RunContext,
): Promise<SecurityUpdateDatabaseResult> {
  if (!/^https?:$/.test(URL.parse(from)?.protocol ?? '')) {
    throw new CliError('invalid_input', '--from must be an address that starts with https:// or http://.')
  }
  const wanted = new Set(
    ecosystems.length > 0
      ? ecosystems.map(ecosystemNamed)
      : (await listWorkspace(context, {})).files.flatMap((path) => formatOf(path)?.ecosystem ?? []),
  )
  if (wanted.size === 0) {
    throw new CliError('not_found', 'The workspace has no lock file, so it does not tell which advisories to fetch.', [
      `Name one or more of: ${ECOSYSTEMS.join(', ')}.`,
    ])
  }
  const databases: Update[] = []
  for (const ecosystem of wanted) databases.push(await update(ecosystem, from.replace(/\/+$/, ''), context))
  return {databases}
}

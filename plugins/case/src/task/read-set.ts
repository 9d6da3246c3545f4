import {lstatSync, realpathSync} from 'node:fs'
import {basename, join} from 'node:path'
import {CliError, type OutboundGate, type Workspace} from '@terminal221b/contracts'
import type {FileBlock} from '@terminal221b/contracts/records/message'
import type {TaskRead} from '@terminal221b/contracts/records/task-report'
import type {ConfinedFolder} from '@terminal221b/kit/storage'
import {decodeText, isBinary, KB} from '@terminal221b/kit/text'
import {isSecretFile} from '@terminal221b/kit/workspace'
import {pathFlaw} from '../bundle/names.ts'
import {digestOfFile, locateSource} from '../bundle/sources.ts'

export const MAX_SHOWN_CHARACTERS = 32_000
/** Well past the cut, so that a secret which straddles it is seen whole. */
const READ_BYTES = 256 * KB
const URI = /^[a-z][a-z0-9+.-]*:\/\//i

function refusal(ref: string, why: string, ...advice: string[]): CliError {
  return new CliError('path_refused', `The readRefs entry ${JSON.stringify(ref)} is refused: ${why}.`, advice)
}

function locateUri(ref: string, baseDir: string): TaskRead {
  const place = locateSource(ref, baseDir)
  if (place.status === 'missing') throw refusal(ref, place.reason, 'local:// starts at --base-dir.')
  if (place.status !== 'found') throw refusal(ref, 'nothing is ever fetched', 'Save it, and name the file.')
  return {ref, path: basename(place.path), from: place.path}
}

async function locatePath(ref: string, workspace: Workspace): Promise<TaskRead> {
  const flaw = pathFlaw(ref)
  if (flaw) throw refusal(ref, `it ${flaw}`)
  const path = await workspace.locate(ref)
  const from = join(workspace.root, path)
  if (lstatSync(from, {throwIfNoEntry: false})?.isFile()) return {ref, path, from}
  throw refusal(ref, 'the workspace has no such file', 'In a contract, readRefs are single files, not ids or folders.')
}

export async function locateReadSet(
  refs: readonly string[],
  baseDir: string,
  workspace: Workspace,
): Promise<TaskRead[]> {
  const byPath = new Map<string, TaskRead>()
  for (const ref of refs) {
    const read = URI.test(ref) ? locateUri(ref, baseDir) : await locatePath(ref, workspace)
    if (pathFlaw(read.path) || isSecretFile(read.path) || isSecretFile(realpathSync(read.from))) {
      throw refusal(ref, 'env, key and git files are never sent')
    }
    const earlier = byPath.get(read.path)
    if (earlier) throw refusal(ref, `it lands on ${read.path}, as ${JSON.stringify(earlier.ref)} does`)
    byPath.set(read.path, read)
  }
  return [...byPath.values()]
}

export async function copyReadSet(readSet: readonly TaskRead[], copy: Workspace, files: ConfinedFolder): Promise<void> {
  for (const {path, from} of readSet) files.copyFile(from, join(copy.root, await copy.locate(path)))
}

/** Half a secret might not be recognised, so where the cut would leave one, the text is redacted first. */
function cutShort(text: string, path: string, outbound: OutboundGate): string {
  const redacted = outbound.redact(text, path).text
  const start = text.slice(0, MAX_SHOWN_CHARACTERS)
  return redacted.startsWith(outbound.redact(start, path).text) ? start : redacted.slice(0, MAX_SHOWN_CHARACTERS)
}

/** The read set as the model is given it, and what it and the user should know about that. */
export async function fileBlocksOf(
  readSet: readonly TaskRead[],
  copy: Workspace,
  outbound: OutboundGate,
): Promise<{files: FileBlock[]; omissions: string[]}> {
  const files: FileBlock[] = []
  const omissions: string[] = []
  for (const {path} of readSet) {
    const bytes = await copy.read(path, READ_BYTES)
    if (isBinary(bytes)) {
      omissions.push(`${path} is binary, so it is not shown to the model.`)
      continue
    }
    const whole = decodeText(bytes)
    const isCut = whole.length > MAX_SHOWN_CHARACTERS
    const text = isCut ? cutShort(whole, path, outbound) : whole
    const lines = isCut ? {first: 1, last: text.trimEnd().split('\n').length} : undefined
    if (isCut) omissions.push(`Only the first 32,000 characters of ${path} are shown to the model.`)
    const digest = digestOfFile(join(copy.root, path))
    files.push({type: 'file', path, bytes: Buffer.byteLength(text), digest, text, lines})
  }
  return {files, omissions}
}

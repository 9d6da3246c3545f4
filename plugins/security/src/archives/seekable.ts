import {join} from 'node:path'
import {closeSync, fstatSync, readSync} from 'node:fs'
import {temporaryFolder, writeAll} from '@terminal221b/kit/storage'
import {KB, MB} from '@terminal221b/kit/text'
import type {Chunks} from '../secrets/chunks.ts'
import {Unreadable} from './member.ts'

const PIECE_BYTES = 64 * KB
const MAX_HELD_BYTES = 4 * MB

/** A zip's index is at its end, so a zip cannot be read as it comes. */
export interface Seekable {
  readonly size: number
  /** Shorter only at the end. */
  read(position: number, length: number): Buffer
}

export function seekableFile(descriptor: number): Seekable {
  return {
    size: fstatSync(descriptor).size,
    read(position, length) {
      const bytes = Buffer.allocUnsafe(length)
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position))
    },
  }
}

export function* piecesOf(file: Seekable, start: number, length: number): Generator<Uint8Array> {
  for (let at = 0; at < length; at += PIECE_BYTES) yield file.read(start + at, Math.min(PIECE_BYTES, length - at))
}

function inTemporaryFolder<Result>(act: () => Result): Result {
  try {
    return act()
  } catch (error) {
    const {code} = error as NodeJS.ErrnoException
    throw new Unreadable(`a large zip needs a temporary copy (${code}): set TMPDIR to a folder with room`)
  }
}

/** It loses its name before it holds anything, so nothing is left behind however the run ends. */
function namelessFile(): number {
  const folder = temporaryFolder('scan')
  try {
    return folder.open(join(folder.root, 'zip'), 'wx+')
  } finally {
    folder.removeFolder()
  }
}

/** Lends `use` a copy: in memory if it is small, and otherwise in the temporary folder. */
export async function withSeekable(chunks: Chunks, use: (copy: Seekable) => Promise<void>): Promise<void> {
  const held: Uint8Array[] = []
  let size = 0
  let descriptor: number | undefined
  try {
    for await (const chunk of chunks) {
      held.push(chunk)
      if ((size += chunk.length) <= MAX_HELD_BYTES) continue
      inTemporaryFolder(() => {
        descriptor ??= namelessFile()
        for (const piece of held.splice(0)) writeAll(descriptor, piece)
      })
    }
    if (descriptor !== undefined) return await use(seekableFile(descriptor))
    const bytes = Buffer.concat(held.splice(0))
    await use({size, read: (position, length) => bytes.subarray(position, position + length)})
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

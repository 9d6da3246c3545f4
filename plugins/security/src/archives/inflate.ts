import {once} from 'node:events'
import {createGunzip, createInflateRaw} from 'node:zlib'
import {KB} from '@terminal221b/kit/text'
import type {Chunks} from '../secrets/chunks.ts'
import {damaged} from './member.ts'

const OPTIONS = {chunkSize: 64 * KB}

/** All that can be had comes out before any failure, which a pipeline would not grant. */
export async function* inflated(chunks: Chunks, format: 'gzip' | 'zip'): AsyncGenerator<Uint8Array> {
  const inflater = format === 'gzip' ? createGunzip(OPTIONS) : createInflateRaw(OPTIONS)
  const finished = new AbortController()
  const failures: unknown[] = []
  const feed = async (): Promise<void> => {
    try {
      for await (const chunk of chunks) {
        if (inflater.destroyed) return
        if (!inflater.write(chunk)) await once(inflater, 'drain', {signal: finished.signal})
      }
    } catch (error) {
      if (!inflater.destroyed) failures.push(error)
    }
    inflater.end()
  }
  const feeding = feed()
  try {
    yield* inflater
  } catch {
    for (let chunk; (chunk = inflater.read()) !== null;) yield chunk
    failures.push(damaged(format))
  } finally {
    inflater.destroy()
    finished.abort()
    // The source may be an archive that is about to move on to its next member.
    await feeding
  }
  if (failures.length > 0) throw failures[0]
}

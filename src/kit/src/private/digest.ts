import {createHash} from 'node:crypto'

export function sha256Hex(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex')
}

/** In the form that every record uses: `sha256:` and 64 hex digits. */
export function digestOf(data: string | Uint8Array): string {
  return `sha256:${sha256Hex(data)}`
}

import {isBinary} from '@terminal221b/kit/text'

/** Why a scan without the flag passes over an archive. */
export const UNOPENED = 'archive, read only with --archives'

const READABLE = ['zip', 'gzip', 'tar'] as const
export type ReadableFormat = (typeof READABLE)[number]

/** Over the first bytes, one character each. Those that we cannot read are here so that they can be named. */
const SIGNATURES: readonly (readonly [format: string, offset: number, magic: string])[] = [
  ['tar', 257, 'ustar\0'],
  ['tar', 257, 'ustar  \0'],
  ['zip', 0, 'PK\x03\x04'],
  ['zip', 0, 'PK\x05\x06'],
  ['zip', 0, 'PK\x07\x08'],
  ['zip', 0, 'JM\x01\0PK'],
  ['gzip', 0, '\x1f\x8b\x08'],
  ['xz', 0, '\xfd7zXZ\0'],
  ['zstd', 0, '\x28\xb5\x2f\xfd'],
  ['bzip2', 4, '1AY&SY'],
  ['7z', 0, '7z\xbc\xaf\x27\x1c'],
  ['rar', 0, 'Rar!\x1a\x07'],
  ['lz4', 0, '\x04\x22\x4d\x18'],
  ['lzip', 0, 'LZIP\x01'],
  ['compress', 0, '\x1f\x9d\x90'],
  ['cab', 0, 'MSCF\0\0\0\0'],
  ['deb', 0, '!<arch>\ndebian-binary'],
  ['rpm', 0, '\xed\xab\xee\xdb'],
]
const ZIP_NAME = /\.(?:zip|[jwea]ar|whl|egg|nupkg|apk|ipa|vsix|xpi|crx|pex|pyz)$/i

function startsWith(head: Uint8Array, offset: number, magic: string): boolean {
  if (head.length < offset + magic.length) return false
  for (let at = 0; at < magic.length; at++) if (head[offset + at] !== magic.charCodeAt(at)) return false
  return true
}

/** The content decides, since an image's layers have no extension. The name speaks for a damaged or prefixed archive. */
export function archiveFormatOf(head: Uint8Array, name: string): string | undefined {
  const signed = SIGNATURES.find((signature) => startsWith(head, signature[1], signature[2]))
  if (signed) return signed[0]
  // An executable jar starts with a shell script.
  if (startsWith(head, 0, '#!') && ZIP_NAME.test(name)) return 'zip'
  if (!isBinary(head)) return undefined
  return ZIP_NAME.test(name) ? 'zip' : /\.t?gz$/i.test(name) ? 'gzip' : /\.tar$/i.test(name) ? 'tar' : undefined
}

export function isReadable(format: string | undefined): format is ReadableFormat {
  return READABLE.some((readable) => readable === format)
}

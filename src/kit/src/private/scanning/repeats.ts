import {createHash} from 'node:crypto'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {Excerpt} from './excerpts.ts'

/** Is handed each finding of a scan, and gives those that hold one secret the same label. The digests stay in here. */
export function repeatLabeller(): (finding: Finding, excerpt: Excerpt) => void {
  const firstByDigest = new Map<string, Finding>()
  return (finding, {match, rest}) => {
    // Without columns the match is a whole line, which may hold any number of values.
    if (finding.kind !== 'secret' || !finding.endColumn || match === '') return
    const value = [match, ...rest].map((line) => line.trim()).join('\n')
    const digest = createHash('sha256').update(value).digest('base64')
    const first = firstByDigest.get(digest)
    if (!first) return void firstByDigest.set(digest, finding)
    // Two passwords that stood on one line in turn have one fingerprint.
    finding.sameValue = first.sameValue ??= [first.fingerprint, first.commit ?? []].flat().join('@')
  }
}

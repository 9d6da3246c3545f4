import {isSettingsFile} from './detectors/assignment-syntax.ts'
import {BASE64_RUN, encodedSecrets, encodedTextStart} from './detectors/base64.ts'
import {shapedToken, SHORTEST_PART} from './detectors/shaped-token.ts'
import {NUMBER_RUN, recoveryPhrases, solanaKeypair, WORD_RUN} from './detectors/wallet.ts'
import {KeywordIndex} from './keywords/keyword-index.ts'
import {lazy} from '../lazy.ts'
import {withoutOverlaps} from './overlaps.ts'
import {credentialColumns} from './positions/columns.ts'
import {credentialsByPath} from './positions/named-files.ts'
import type {Detection} from './rule.ts'
import {keywordDetectors} from './rules.ts'
import {forEachRun} from './runs.ts'

/** A Kubernetes secret may hold a Docker login, which is base64 again. */
const DEEPEST_ENCODING = 2
const LONG_RUN = {members: BASE64_RUN.members, shortest: SHORTEST_PART}

const keywordIndex = lazy(
  () =>
    new KeywordIndex(
      keywordDetectors().flatMap(({keywords, detect}) => keywords.map((each) => [each, detect] as const)),
    ),
)

/**
 * The secrets in `text`, in order and never overlapping. The filters read `bytes` and the patterns read `text`, so the
 * two must hold the same ASCII characters at the same offsets.
 */
export function detect(bytes: Uint8Array, text: string, path: string, forRedaction = false, depth = 0): Detection[] {
  const found: Detection[] = []
  const keep = (detection: Detection | Detection[] | undefined): void => {
    if (Array.isArray(detection)) detection.forEach(keep)
    else if (detection) found.push(detection)
  }
  const options = {path, inSettings: isSettingsFile(path), forRedaction}
  keywordIndex().search(bytes, (detectAt, at) => {
    const detection = detectAt(text, at, options)
    if (detection) keep(detection)
  })
  keep(credentialsByPath(text, options))
  keep(credentialColumns(text, options))
  forEachRun(bytes, NUMBER_RUN, (start, end) => {
    keep(solanaKeypair(text, start))
    return end
  })
  forEachRun(bytes, WORD_RUN, (start, end) => {
    recoveryPhrases(text, start, end).forEach(keep)
    return end
  })
  const inside = (decoded: Buffer): Detection[] =>
    detect(decoded, decoded.toString('latin1'), '', forRedaction, depth + 1)
  forEachRun(bytes, LONG_RUN, (runStart, runEnd) => {
    keep(shapedToken(text, runStart, runEnd))
    const mayEncode = depth < DEEPEST_ENCODING && runEnd - runStart >= BASE64_RUN.shortest
    const start = mayEncode ? encodedTextStart(bytes, runStart) : undefined
    if (start === undefined) return runEnd
    const encoded = encodedSecrets(text, [start, runEnd], inside)
    encoded.found.forEach(keep)
    return encoded.end
  })
  return withoutOverlaps(found)
}

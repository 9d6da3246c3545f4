import {CliError, hasCode, messageOf} from '@terminal221b/contracts'
import type {CaseBundle} from '@terminal221b/contracts/records/case-bundle'
import {digestOf} from '@terminal221b/kit/digest'
import {readInputFile} from '@terminal221b/kit/files'
import {MAX_JSON_BYTES, parseJson} from '@terminal221b/kit/json'
import {linkProblems} from '../bundle/links.ts'
import {parseBundle} from '../bundle/parse.ts'
import {sourceChecker} from '../bundle/sources.ts'
import type {KeyRing} from '../signing/keys.ts'
import {checkSeal} from '../signing/seal.ts'
import {checkSignatures, checkSources, type SourceTally} from './checks.ts'
import {revisionLabel, revisionPath, type Store} from './layout.ts'
import type {Ledger, LoggedRevision} from './ledger.ts'

export interface Audit {
  readonly bytes?: Buffer
  readonly bundle?: CaseBundle
  readonly problems: string[]
  readonly notices: string[]
  readonly signatures: number
  readonly seals: number
  readonly sources: SourceTally
}

/** Reads a stored file and says how it differs from the one that was logged. */
export function readLogged(path: string, digest: string | undefined): {bytes?: Buffer; flaw?: string} {
  try {
    const bytes = readInputFile(path, MAX_JSON_BYTES)
    if (digest === undefined) return {bytes, flaw: 'is not vouched for by the log'}
    const actual = digestOf(bytes)
    return {bytes, flaw: actual === digest ? undefined : `has changed: the log says ${digest} and it is ${actual}`}
  } catch (error) {
    return {flaw: hasCode(error, 'not_found') ? 'is missing' : `cannot be read: ${messageOf(error)}`}
  }
}

/** The bundle that was logged, or an error. */
export function readRevision(store: Store, logged: LoggedRevision): CaseBundle {
  const label = revisionLabel(logged)
  const {bytes, flaw} = readLogged(revisionPath(store, logged), logged.digest)
  if (!bytes || flaw) throw new CliError('invalid_input', `${label} ${flaw}.`, ['See: terminal221b case store verify'])
  return parseBundle(parseJson(bytes, label), label)
}

/** Repeats the checks of `put` on revisions that are stored. */
export function revisionAuditor(
  store: Store,
  ledger: Ledger,
  keys: KeyRing,
  baseDir: string,
): (logged: Omit<LoggedRevision, 'digest'> & {digest?: string}) => Promise<Audit> {
  const checkSource = sourceChecker(baseDir)

  return async (logged) => {
    const {bytes, flaw} = readLogged(revisionPath(store, logged), logged.digest)
    const problems = flaw ? [`its file ${flaw}`] : []
    const unread: Audit = {
      bytes,
      problems,
      notices: [],
      signatures: 0,
      seals: 0,
      sources: {verified: 0, unverifiable: 0},
    }
    if (!bytes) return unread
    let bundle: CaseBundle
    try {
      bundle = parseBundle(parseJson(bytes, 'its file'), 'its file')
    } catch (error) {
      return {...unread, problems: [...problems, messageOf(error).replaceAll('\n ', '')]}
    }

    // The order of the log is the only evidence of time that does not come from the signer.
    const wasTrustedThen = (keyId = ''): boolean => logged.line < (ledger.revocations.get(keyId) ?? Infinity)
    const revokedSince = new Set<string | undefined>()
    const signatures = checkSignatures(bundle, keys)
    const failed = signatures.filter(({status, keyId}) => {
      const isExcused = status === 'revoked' && wasTrustedThen(keyId)
      if (isExcused) revokedSince.add(keyId)
      return status !== 'signed' && !isExcused
    })
    const seal = await checkSeal(bundle, logged.seal, keys)
    const isSealExcused = seal.onlyRevoked && wasTrustedThen(seal.keyId)
    if (isSealExcused) revokedSince.add(seal.keyId)
    const {problems: sourceProblems, ...sources} = checkSources(bundle, checkSource)
    const sealProblems = seal.status === 'broken' && !isSealExcused ? [`its seal is broken. ${seal.detail}`] : []

    return {
      bytes,
      bundle,
      problems: [
        ...problems,
        ...linkProblems(bundle),
        ...sourceProblems,
        ...failed.map(({text}) => text),
        ...sealProblems,
      ],
      notices: [...revokedSince].map(
        (keyId) => `signed by key ${JSON.stringify(keyId)}, which was revoked after it was stored`,
      ),
      signatures: signatures.length - failed.length,
      seals: seal.status === 'sealed' || isSealExcused ? 1 : 0,
      sources,
    }
  }
}

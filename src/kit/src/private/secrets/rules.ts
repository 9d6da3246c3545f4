import {assignedSecret, COMPARISON_DETECTORS} from './detectors/assignment.ts'
import {awsKeyPair} from './detectors/aws-key-pair.ts'
import {cookies} from './detectors/cookies.ts'
import {AUTHORIZATION, HTTP_CREDENTIAL_DETECTORS, URL_PASSWORD} from './detectors/http-credentials.ts'
import {JWT, jwt} from './detectors/jwt.ts'
import {namedToken} from './detectors/named-token.ts'
import {GENERIC_PASSWORD, GENERIC_SECRET} from './detectors/named-value.ts'
import {PRIVATE_KEY, PRIVATE_KEY_DETECTORS} from './detectors/private-key.ts'
import {acrossPieces} from './detectors/split-token.ts'
import {vendorToken} from './detectors/vendor-token.ts'
import {EVM_KEY, evmKeyInUse, RECOVERY_PHRASE, SOLANA_KEYPAIR} from './detectors/wallet.ts'
import {wordPassword} from './detectors/word-password.ts'
import {TOKEN_FORMATS} from './formats/index.ts'
import {NAMED_FORMATS} from './formats/named.ts'
import {positionDetectors} from './positions/index.ts'
import {POSITION_RULES} from './positions/rules.ts'
import type {Detector, SecretRule} from './rule.ts'

export type {SecretRule}

/** The most specific come first: of two rules that match one value, the earlier names it. */
export const SECRET_RULES: readonly SecretRule[] = [
  PRIVATE_KEY,
  ...TOKEN_FORMATS,
  ...NAMED_FORMATS,
  EVM_KEY,
  SOLANA_KEYPAIR,
  RECOVERY_PHRASE,
  JWT,
  URL_PASSWORD,
  AUTHORIZATION,
  GENERIC_SECRET,
  GENERIC_PASSWORD,
  // Last, so that what an older rule finds keeps its rule and its fingerprint.
  ...POSITION_RULES,
]

export function keywordDetectors(): Detector[] {
  return [
    ...PRIVATE_KEY_DETECTORS,
    ...TOKEN_FORMATS.map(vendorToken),
    ...NAMED_FORMATS.flatMap(namedToken),
    ...HTTP_CREDENTIAL_DETECTORS,
    awsKeyPair,
    evmKeyInUse,
    acrossPieces(jwt),
    assignedSecret,
    wordPassword,
    ...positionDetectors(),
    ...COMPARISON_DETECTORS,
    cookies,
  ]
}

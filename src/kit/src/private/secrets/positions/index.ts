// Credentials that are known by where they stand, and not by a name or a format of their own.
import type {Detector} from '../rule.ts'
import {callDetectors} from './calls.ts'
import {insertedCredentials} from './columns.ts'
import {CONNECTION_STRINGS, SIGNED_URLS} from './connection-strings.ts'
import {ENTRIES} from './entries.ts'
import {JOINED_LOGINS} from './joined-logins.ts'
import {JWK_DETECTORS} from './jwk.ts'
import {kubernetesSecret} from './kubernetes.ts'
import {phraseDetector} from './phrase.ts'
import {programDetectors} from './programs.ts'
import {ARGUMENT, CONNECTION_STRING, SIGNED_URL, STATEMENT, STORED_CREDENTIAL} from './rules.ts'
import {STANDARD_INPUT} from './standard-input.ts'
import {STATEMENTS} from './statements.ts'
import {encodedLogin, hashedLogin, TOOL_FILES} from './tool-files.ts'

export function positionDetectors(): Detector[] {
  return [
    ...programDetectors(),
    ...callDetectors(),
    ...JOINED_LOGINS.map((phrase) => phraseDetector(ARGUMENT, phrase)),
    ...STANDARD_INPUT.map((phrase) => phraseDetector(ARGUMENT, phrase)),
    ...CONNECTION_STRINGS.map((phrase) => phraseDetector(CONNECTION_STRING, phrase)),
    ...SIGNED_URLS.map((phrase) => phraseDetector(SIGNED_URL, phrase)),
    ...STATEMENTS.map((phrase) => phraseDetector(STATEMENT, phrase)),
    ...[...ENTRIES, ...TOOL_FILES].map((phrase) => phraseDetector(STORED_CREDENTIAL, phrase)),
    ...JWK_DETECTORS,
    insertedCredentials,
    kubernetesSecret,
    encodedLogin,
    hashedLogin,
  ]
}

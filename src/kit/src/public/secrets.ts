// The built-in secret detection, which the outbound gate shares with the scanner.
export {valueContextIn} from '../private/secrets/context/value-context.ts'
export {detect} from '../private/secrets/detect.ts'
export {findSecrets, findSecretsToRedact} from '../private/secrets/find-secrets.ts'
export {KeywordIndex} from '../private/secrets/keywords/keyword-index.ts'
export {looksRandom} from '../private/secrets/plausibility.ts'
export type {SecretRule} from '../private/secrets/rule.ts'
export {SECRET_RULES} from '../private/secrets/rules.ts'
export {type Candidate, rate} from '../private/secrets/severity.ts'

import {findSecrets} from '../src/private/secrets/find-secrets.ts'

/** Each secret as its rule and its text. */
export const found = (text: string, path?: string) =>
  findSecrets(text, path).map(({rule, start, end}) => [rule, text.slice(start, end)])
export const rulesIn = (text: string, path?: string) => findSecrets(text, path).map(({rule}) => rule)
export const severityIn = (text: string, path?: string) => findSecrets(text, path).map(({severity}) => severity)

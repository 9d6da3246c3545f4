import type {SecretRule} from '../rule.ts'

/** UTF-16 offsets. */
export interface Span {
  readonly start: number
  readonly end: number
}

export interface CustomMatch extends Span {
  /** The part that is the secret, where the rule says. */
  readonly secret?: Span
  /** Otherwise `secret` is just the first group, which may be a mere prefix. */
  readonly isSecretCertain?: boolean
}

/** A secret rule of the user's or the project's, ready to run. */
export interface CustomRule extends Omit<SecretRule, 'source'> {
  readonly cwe?: string
  /** Where it is written, for messages. */
  readonly definedIn: string
  /** In lower case. A text without any of them cannot match, unless there are none. */
  readonly keywords: readonly string[]
  /** The path is empty for text from no file. */
  search(text: string, path: string): CustomMatch[]
  /** Only on a rule that reports a file for its name, whatever it holds. */
  matchesPath?(path: string): boolean
}

export function mayMatch({keywords}: Pick<CustomRule, 'keywords'>, lowerCaseText: string): boolean {
  return keywords.length === 0 || keywords.some((keyword) => lowerCaseText.includes(keyword))
}

import {lazy} from '../../lazy.ts'
import {type Detector, matchAt, type SecretRule} from '../rule.ts'
import {credential, type Evidence, evidenceUnder} from './credential.ts'
import {sticky, type ValueReader, wordAt} from './value-syntax.ts'

/** Fixed words that lead up to a credential. */
export interface Phrase {
  readonly keywords: readonly string[]
  /**
   * The source of a pattern that matches, in any letter case, from a keyword up to the value. Every repeat must be
   * bounded. If it has a group called `name`, that name must speak of a secret, and sets the evidence.
   */
  readonly lead: string
  /** By default a word, with or without quotes. */
  readonly value?: ValueReader
  readonly evidence?: Evidence
  /** Too little to report, and enough to redact. */
  readonly onlyForRedaction?: true
}

export function phraseDetector(rule: SecretRule, phrase: Phrase): Detector {
  const {keywords, lead, value = wordAt, onlyForRedaction} = phrase
  const pattern = lazy(() => sticky(lead, 'i'))
  return {
    keywords,
    detect(text, at, options) {
      const match = onlyForRedaction && !options.forRedaction ? null : matchAt(pattern(), text, at)
      if (!match) return undefined
      const name = match.groups?.name
      const evidence = name === undefined ? (phrase.evidence ?? 'anything') : evidenceUnder(name)
      return evidence && credential(text, value(text, at + match[0].length), {rule, evidence}, options)
    },
  }
}

import {CliError, type OutboundGate, PLACEHOLDER_PATTERN} from '@terminal221b/contracts'

const occurrences = (text: string, part: string): number => text.split(part).length - 1

/** A placeholder, or what a model makes of one that it copies badly. */
const PLACEHOLDER_LIKE = /REDACTED/gi

/** The secrets of one file, for putting them back where a proposal has their placeholders. */
export class FileSecrets {
  readonly #path: string
  readonly #text: string
  readonly #outbound: OutboundGate
  readonly #restored = new Map<string, string>()
  #known: Map<string, string> | undefined

  constructor(path: string, text: string, outbound: OutboundGate) {
    this.#path = path
    this.#text = text
    this.#outbound = outbound
  }

  get restoredCount(): number {
    return this.#restored.size
  }

  /** A placeholder that the file itself has as plain text is left as it is. */
  readonly restore = (text: string): string =>
    text.replace(PLACEHOLDER_PATTERN, (placeholder) => {
      const value = this.#values().get(placeholder)
      if (value !== undefined) this.#restored.set(placeholder, value)
      else if (!this.#text.includes(placeholder))
        throw this.#refusal(`${placeholder} stands for no secret in that file`)
      return value ?? placeholder
    })

  readonly mask = (text: string): string => {
    const longestFirst = [...this.#values()].sort((a, b) => b[1].length - a[1].length)
    return longestFirst.reduce((masked, [placeholder, value]) => masked.replaceAll(value, placeholder), text)
  }

  /** Refuses a result that has a placeholder where a secret was, or a secret where it would not be recognised again. */
  async approve(result: string): Promise<void> {
    const marks = (text: string): number => text.match(PLACEHOLDER_LIKE)?.length ?? 0
    const isLost = (value: string): boolean => occurrences(result, value) < occurrences(this.#text, value)
    if (marks(result) > 0 && marks(result) > marks(this.#text) && [...this.#values().values()].some(isLost)) {
      throw this.#refusal('it would write a placeholder over a secret')
    }
    if (this.#restored.size === 0) return

    const {findSecrets} = await import('@terminal221b/kit/secrets')
    const [before, after] = [this.#text, result].map((text) => ({
      found: findSecrets(text, this.#path).map(({start, end}) => text.slice(start, end)),
      redacted: this.#outbound.redact(text, this.#path).text,
    }))
    for (const [placeholder, value] of this.#restored) {
      const [wasFound, isFound] = [before, after].map((side) => side?.found.some((secret) => secret.includes(value)))
      const [wasBare = 0, isBare = 0] = [before, after].map((side) => occurrences(side?.redacted ?? '', value))
      if (isBare > wasBare || (wasFound && !isFound && result.includes(value))) {
        throw this.#refusal(`it would move ${placeholder} to where it is no longer recognised as a secret`)
      }
    }
  }

  #values(): Map<string, string> {
    return (this.#known ??= this.#outbound.secretsIn(this.#text, this.#path))
  }

  #refusal(reason: string): CliError {
    return new CliError('unrestorable_secret', `The change to ${this.#path} is refused: ${reason}.`, [
      'Copy each placeholder exactly and keep it where it is, in its own file. Or remove it, and read the value from the environment.',
    ])
  }
}

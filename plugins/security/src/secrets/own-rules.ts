import type {RunContext} from '@terminal221b/contracts'
import type {ScannerStatus} from '@terminal221b/contracts/records/scan-result'
import {failureOf} from '@terminal221b/kit/scanning'
import type {FoundSecret, SecretRules} from '../user-rules/secret-rules.ts'

const SCANNER = 'custom'

/** Users' secret rules. One that is bad or slow fails these alone, as it does in a scan of files. */
export class OwnRules {
  status: ScannerStatus = {id: SCANNER, status: 'ran'}
  readonly notes: string[] = []
  #rules: SecretRules | undefined

  /** Undefined where there are none. */
  static async load(context: RunContext): Promise<OwnRules | undefined> {
    const own = new OwnRules()
    try {
      own.#rules = await (await import('../user-rules/secret-rules.ts')).loadSecretRules(context)
      if (!own.#rules) return undefined
      const ids = own.#rules.patterns.map(({id}) => id).join(', ')
      if (ids) own.notes.push(`Rules with a syntax pattern do not run on standard input or in archives: ${ids}.`)
    } catch (error) {
      own.status = failureOf(SCANNER, error).status
    }
    return own
  }

  scan(text: string, path: string): FoundSecret[] {
    try {
      return this.#rules?.scan(text, path) ?? []
    } catch (error) {
      this.#rules = undefined
      this.status = failureOf(SCANNER, error).status
      return []
    }
  }
}

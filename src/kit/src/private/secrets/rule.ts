import type {Severity} from '@terminal221b/contracts'

export interface SecretRule {
  readonly id: string
  readonly description: string
  readonly severity: Severity
  /** Where the format is documented or implemented. Rules of our own making have none. */
  readonly source?: string
}

/** A token that says what it is: `lead`, one of the `markers`, then `body`. Every repeat must be bounded. */
export interface TokenFormat extends SecretRule {
  readonly source: string
  readonly lead?: RegExp
  /** Literal text of three characters or more, usually the prefix. */
  readonly markers: readonly string[]
  readonly body: RegExp
  /** Computes the end of the token from the rest of it. */
  readonly checksum?: {readonly length: number; readonly of: (rest: string) => string}
}

/** A value with no marker of its own, known by the vendor's name nearby. */
export interface NamedFormat extends SecretRule {
  readonly source: string
  /** What the vendor is called in variables, clients and hosts, in lower case. `_` stands for any separator, or none. */
  readonly names: readonly string[]
  /** Written the same way: names of the credential itself that hold no word such as `key`, as `sonar_login`. */
  readonly labels?: readonly string[]
  /** A word that its name must hold, where the vendor has other values of this shape. */
  readonly noun?: 'secret' | 'token'
  /** Nothing else has its shape, so it is found with no name too. */
  readonly standsAlone?: boolean
  /** Any trial server prints one, and manuals repeat it, so its shape does not say that it is in use. */
  readonly inTutorials?: boolean
  readonly value: RegExp
}

export interface Detection {
  readonly rule: SecretRule
  readonly start: number
  readonly end: number
  /** Something speaks against it, such as a wrong checksum. It is reported one level lower. */
  readonly doubtful?: boolean
}

/** What is known of a text besides its characters, and why it is read. */
export interface DetectOptions {
  /** Empty for text from no file, such as a command's output. */
  readonly path: string
  /** In a settings file, such as `.env`, a value needs no quotes. */
  readonly inSettings: boolean
  /** A mask on a harmless value costs less than a report of one, so redaction asks for less evidence. */
  readonly forRedaction: boolean
}

/** Looks for a secret at each place where one of its keywords stands, in any letter case. */
export interface Detector {
  readonly keywords: readonly string[]
  detect(text: string, at: number, options: DetectOptions): Detection | Detection[] | undefined
}

/** The match of a sticky pattern at exactly that place. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

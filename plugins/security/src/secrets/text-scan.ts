import type {ReportedFinding} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {SecretRules} from '../user-rules/secret-rules.ts'
import {ContentScan, findingOf} from './content-scan.ts'
import type {Section, SectionReader} from './diff-sections.ts'
import {type Fragment, fragmentsAround} from './fragments.ts'
import {ownMatchesIn} from './own-rules-window.ts'

export interface TextScanOptions {
  /** The path that the built-in rules go by. */
  readonly readAs: string
  /** Whether that is only a guess, which users' rules are not told. */
  readonly isGuess?: boolean
  readonly ownRules?: Pick<SecretRules, 'scan'>
}

/** Scans a text that passes only once, and keeps the lines around its secrets. */
export class TextScan implements SectionReader {
  readonly findings: Finding[] = []
  readonly fragments: Fragment[] = []
  readonly #reading: TextScanOptions
  readonly #window: Buffer
  #section: Section = {linesBefore: 0}
  #content: ContentScan | undefined

  constructor(reading: TextScanOptions, window: Buffer) {
    this.#reading = reading
    this.#window = window
  }

  open(section: Section): void {
    this.end()
    this.#section = section
    const {readAs, isGuess, ownRules} = this.#reading
    this.#content = new ContentScan(section.file ?? readAs, this.#window)
    this.#content.onSecret = (...place) => this.#keep(fragmentsAround(...place))
    if (!ownRules) return
    this.#content.onRange = (range) => {
      for (const {finding, fragments} of ownMatchesIn(range, ownRules, section.file ?? (isGuess ? '' : readAs))) {
        this.#report(finding, 'custom')
        this.#keep(fragments)
      }
    }
  }

  write(bytes: Uint8Array): void {
    this.#content?.write(bytes)
  }

  end(): void {
    for (const secret of this.#content?.end() ?? []) {
      const finding = findingOf(secret, this.#section.file ?? this.#reading.readAs)
      if (finding) this.#report(finding, 'secrets')
    }
    this.#content = undefined
  }

  /** A place in the section as a place in the input, where a diff's lines have one character more. */
  #placed(line: number, column: number): {line: number; column: number} {
    const {file, linesBefore} = this.#section
    return {line: line + linesBefore, column: file === undefined ? column : column + 1}
  }

  #keep(fragments: readonly Fragment[]): void {
    for (const {line, column, text} of fragments) this.fragments.push({...this.#placed(line, column), text})
  }

  #report(found: ReportedFinding, scanner: string): void {
    const {file} = this.#section
    const {line, column = 1, endLine = 1, endColumn = 1, message = found.rule} = found
    const end = this.#placed(endLine, endColumn)
    this.findings.push({
      ...found,
      ...(line && {...this.#placed(line, column), endLine: end.line, endColumn: end.column}),
      ...(file !== undefined && {message: `${message} (in ${file})`}),
      fingerprint: '',
      scanner,
      fixable: false,
    })
  }
}

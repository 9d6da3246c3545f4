// Replaces a secret with a look-up in the environment.
import type {FixOffer, ReportedFinding} from '@terminal221b/contracts'
import {findSecrets} from '@terminal221b/kit/secrets'
import {decodeText} from '@terminal221b/kit/text'
import {type Language, typeOfPath} from '../../code/languages.ts'
import {StoredFile} from '../byte-edits.ts'
import {decline, Declined, type Repair} from '../fixer.ts'
import {SourceFile} from '../source-file.ts'
import {inGo} from './go.ts'
import {inJava} from './java.ts'
import {inJavaScript} from './javascript.ts'
import {type Placed, placeOf, type Substitute} from './literals.ts'
import {fallbackOf, nameFor} from './names.ts'
import {requireAllPieces} from './pieces.ts'
import {inPython} from './python.ts'

const SUBSTITUTES: Partial<Record<Language, Substitute>> = {
  javascript: inJavaScript,
  python: inPython,
  java: inJava,
  go: inGo,
}

function caveatOf(name: string, {isWhole, value}: Placed, {rule}: ReportedFinding): string {
  const what = isWhole ? 'a new value' : 'a new value for the secret part of the string'
  const form = /\n|\\n/.test(value)
    ? ', with real line breaks'
    : rule === 'generic-url-password'
      ? ', percent-encoded'
      : ''
  return `Revoke the old value, which stays in git's history if it was committed. Set ${name} to ${what}${form}, wherever this code runs: it fails without it.`
}

/** The look-ups of one scan, in which a variable stands for one value, and a value has one variable. */
export class LookUps {
  readonly #names = new Map<string, string>()
  readonly #taken = new Set<string>()
  /** Findings come file by file. */
  #open?: {readonly file: SourceFile; readonly stored: StoredFile}

  async offerFor(finding: ReportedFinding, bytes: Uint8Array): Promise<FixOffer> {
    const {path} = finding
    if (this.#open?.file.path !== path) {
      const file = await SourceFile.of(path, typeOfPath(path) ?? 'javascript', decodeText(bytes))
      this.#open = {file, stored: new StoredFile(path, bytes)}
    }
    try {
      const {edits, ...words} = this.#repair(finding, this.#open.file)
      return {...words, files: [this.#open.stored.editsOf(edits)]}
    } catch (error) {
      // Odd code must not cost the scan its finding.
      return {reason: error instanceof Declined ? error.message : 'The code here has a form that the fix cannot read.'}
    }
  }

  #repair(finding: ReportedFinding, file: SourceFile): Repair {
    const placed = placeOf(file, file.lines.spanOf(finding), finding.rule === 'private-key')
    requireAllPieces(placed)
    const fallback = placed.isWhole ? fallbackOf(placed) : undefined
    const name = fallback?.name ?? this.#names.get(placed.value) ?? this.#fresh(nameFor(placed, finding.rule), file)
    const substitute = SUBSTITUTES[file.language] ?? decline('There is no fix for this language.')
    const {edits, caveat} = substitute(placed, name, fallback?.whole)
    if (edits.some(({text}) => text.includes(placed.value) || findSecrets(text).length > 0))
      decline('The fix would have to copy another secret.')
    this.#taken.add(name)
    if (!this.#names.has(placed.value)) this.#names.set(placed.value, name)
    return {
      summary: `Read ${name} from the environment`,
      caveat: [caveatOf(name, placed, finding), caveat].filter(Boolean).join(' '),
      edits,
    }
  }

  #fresh(base: string, file: SourceFile): string {
    const mentioned = file.once(variablesIn)
    let name = base
    for (let count = 2; this.#taken.has(name) || mentioned.has(name); count++) name = `${base}_${count}`
    return name
  }
}

/** Those that the file reads already, which may hold something else. */
function variablesIn({text}: SourceFile): Set<string | undefined> {
  return new Set(Array.from(text.matchAll(/[Ee]nv\w{0,40}(?:\.get)?(?:\.|[[(]["'])([A-Z]\w*)/g), ([, name]) => name))
}

import {candidatesIn} from '../../src/code/built-in.ts'
import {PatternRunner} from '../../src/code/pattern-runner.ts'
import type {FileType} from '../../src/code/languages.ts'
import {CODE_RULES} from '../../src/code/rules/index.ts'
import {withFixes} from '../../src/fixes/offer.ts'
import {Project} from '../../src/fixes/project.ts'

const PATHS: Partial<Record<FileType, string>> = {
  javascript: 'file.js',
  typescript: 'file.ts',
  python: 'file.py',
  rust: 'file.rs',
  shell: 'file.sh',
  solidity: 'file.sol',
  workflow: 'action.yml',
  template: 'file.html',
}

export const matchesIn = (type: FileType, text: string) => new PatternRunner(CODE_RULES).matches(text, type)

/** What the rules find in a text that is a project by itself. */
export const foundIn = (type: FileType, text: string) => candidatesIn('file', type, text)

/** The same as a scan reports it, which says whether each fix is on offer. */
export async function reportedIn(type: FileType, text: string) {
  const {signal} = new AbortController()
  const path = PATHS[type] ?? `file.${type}`
  return withFixes(await candidatesIn(path, type, text), {signal}, new Project([path], [], () => Buffer.from(text)))
}

export async function fixed(type: FileType, text: string) {
  const edits = (await foundIn(type, text)).flatMap(({edit}) => edit ?? []).sort((a, b) => b.start - a.start)
  return edits.reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text)
}

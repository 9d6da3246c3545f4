// Does without the shell, by writing the line's words as a list.
import {endOfOptions} from '../../flow/models/programs.ts'
import {concatenation} from '../concatenation.ts'
import type {Repair} from '../fixer.ts'
import {holds} from '../origins/definitions.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {dashCaveat, functionFor} from './helpers.ts'
import type {Launch} from './launch.ts'
import type {Line, Value} from './lines.ts'
import {isForWindows, needsShell, spelling} from './programs.ts'
import type {Script, Word} from './shell-words.ts'
import {isQuoted, possibleOptions} from './values.ts'

/** Code for each word of a command, and what that code needs. */
function codeOf(file: SourceFile, words: readonly Word<Value>[]): {code: string[]; needs: Edit[]; isGuarded: boolean} {
  const risky = possibleOptions(words)
  // An option such as `--name=…` is known by its start.
  const starts = words.map(
    (word) => spelling(word) ?? (/^-/.test(String(word.parts[0])) ? `${String(word.parts[0])}=` : undefined),
  )
  const end = risky.length > 0 ? endOfOptions(starts) : undefined
  const guard = risky.length > 0 && end === undefined ? functionFor(file, '-') : undefined
  const code = words.map((word) => {
    const parts = word.parts.map((part) => (typeof part === 'string' ? part : part.hole))
    const [only, another] = word.parts
    const isSole = typeof only === 'object' && !another
    if (isSole && only.constant !== undefined) return only.hole.value.text
    if (!guard || !risky.includes(word)) return concatenation(file, parts)
    return `${guard.name}(${isSole && file.language !== 'go' ? only.hole.value.text : concatenation(file, parts)})`
  })
  if (end !== undefined) code.splice(end, 0, concatenation(file, ['--']))
  return {code, needs: [...(guard?.edits ?? [])], isGuarded: guard !== undefined}
}

/** Undefined if a line needs its shell, or the call cannot be given a list. */
export function withArgumentList(
  file: SourceFile,
  {asList, hasShell}: Launch,
  lines: readonly Line[],
  scripts: readonly Script<Value>[],
): Repair | undefined {
  const commands = scripts.flatMap(({commands: [words], needsShell: isScript}) =>
    words &&
    !isScript &&
    !(
      hasShell &&
      (needsShell(words) || (isForWindows(words) && !/\.exe$/i.test(spelling(words[0] as Word<Value>) ?? '')))
    )
      ? [words]
      : [],
  )
  const values = scripts.flatMap(({quotes}) => [...quotes.keys()])
  const isPlain = (value: Value): boolean =>
    value.file === file && /^(:?d|q|!r|)$/.test(value.hole.format) && !isQuoted(value)
  if (!asList || commands.length < scripts.length || !values.every(isPlain)) return undefined
  const written = commands.map((words) => codeOf(file, words))
  const edits = asList(
    written.map(({code}, index) => {
      const {whole, parts, mustStayText} = lines[index] as Line
      const holes = parts.flatMap((part) => (typeof part === 'string' ? [] : part.hole.value))
      const node =
        !mustStayText && whole?.file === file && holes.every((hole) => holds(whole.node, hole)) ? whole.node : undefined
      return {code, node, holes}
    }),
  )
  const dash = written.some(({isGuarded}) => isGuarded) ? ` ${dashCaveat(file)}` : ''
  return (
    edits && {
      summary: 'Run the program with a list of arguments',
      caveat: `Each value is now one argument, even if it is empty or has spaces or wildcards.${hasShell ? ' A missing program is now an error of the call, not exit status 127.' : ''}${dash}`,
      edits: [...written.flatMap(({needs}) => needs), ...edits],
    }
  )
}

// Keeps the shell, and quotes each value where it is put into the line.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {conversionOf} from '../concatenation.ts'
import {decline, type Repair} from '../fixer.ts'
import type {Edit} from '../source-file.ts'
import {dashCaveat, type Escaping, functionFor} from './helpers.ts'
import type {Value} from './lines.ts'
import {isForWindows} from './programs.ts'
import type {Quote, Script} from './shell-words.ts'
import {isData, possibleOptions} from './values.ts'

interface Place {
  readonly value: Value
  readonly quote: Quote
  readonly mayBeOption: boolean
}

/** Each value once, since a line may be one of many that share it, and a format may use it twice. */
function placesIn(scripts: readonly Script<Value>[]): Place[] {
  const places = new Map<Syntax, Place>()
  for (const {commands, quotes} of scripts) {
    const leading = new Set(
      commands.flatMap(possibleOptions).flatMap(({parts}) => {
        const text = parts.findIndex((part) => !isData(part))
        return text < 0 ? parts : parts.slice(0, text)
      }),
    )
    for (const [value, quote] of [...quotes].filter(([each]) => isData(each))) {
      const known = places.get(value.hole.value)
      if (known && known.quote !== quote) decline('A value stands in different kinds of quotes. Use one kind for it.')
      places.set(value.hole.value, {value, quote, mayBeOption: leading.has(value) || known?.mayBeOption === true})
    }
  }
  return [...places.values()]
}

function editsAt({value: {file, hole}, quote, mayBeOption}: Place): Edit[] {
  const treatments: Escaping[] = mayBeOption ? [quote, '-'] : [quote]
  const functions = treatments.map((escaping) => functionFor(file, escaping))
  const takesOnlyText = file.language === 'go' || (file.language === 'python' && !quote && !mayBeOption)
  const [before, after] = takesOnlyText ? conversionOf(file, hole) : ['', '']
  // `%q` and `!r` would put their quotes around ours.
  const format = hole.format && file.text.lastIndexOf(hole.format, hole.end - 1)
  return [
    ...functions.flatMap(({edits}) => edits),
    ...file.wrap(
      hole.value,
      functions.map(({name}) => `${name}(`).join('') + before,
      after + ')'.repeat(functions.length),
    ),
    ...(format
      ? [file.replace({start: format, end: format + hole.format.length}, hole.format === 'q' ? 's' : '')]
      : []),
  ]
}

export function withQuoting(scripts: readonly Script<Value>[]): Repair {
  if (scripts.some(({commands}) => commands.some(isForWindows)))
    decline(
      'The command is for Windows, whose shell has no quoting that is always safe. Run its program with a list of arguments.',
    )
  const places = placesIn(scripts)
  if (places.length === 0) decline('The fix cannot see where the data is put into the command.')
  const guarded = places.find(({mayBeOption}) => mayBeOption)
  return {
    summary: "Quote the command's values for the shell",
    caveat: `The quoting is for POSIX shells, and does not protect cmd.exe. Each value is now one word, even if it is empty or has spaces or wildcards.${guarded ? ` ${dashCaveat(guarded.value.file)}` : ''}`,
    edits: places.flatMap(editsAt),
  }
}

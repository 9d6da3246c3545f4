import {RE2JS} from 're2js'

export type {RE2JS}

/** RE2's time is the text's length times this, and `x{1000}` is short to write. */
const MAX_PROGRAM_SIZE = 5000

/** Throws if the regex is not RE2's, which is also Go's. */
export function compileRe2(regex: string, maxProgramSize = MAX_PROGRAM_SIZE): RE2JS {
  const compiled = RE2JS.compile(regex)
  if (compiled.programSize() > maxProgramSize) throw new Error('it repeats too much')
  return compiled
}

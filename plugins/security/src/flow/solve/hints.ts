// What a function's name says that it does. That settles a weak source, and never data that is known to be hostile.
import type {Hint} from '../models/library.ts'
import {LIKELY_CLEAN} from '../weaknesses.ts'
import type {Value} from './domain.ts'
import {both, factsAbout, factsIf} from './facts.ts'
import type {Invocation} from './invocation.ts'
import type {Run} from './run.ts'
import {cleaned} from './taint.ts'
import {mapTaints, taintsIn, valueWith} from './value.ts'

export function hinted(run: Run, hint: Hint, result: Value, {args}: Invocation): Value {
  if (hint === 'cleans') return mapTaints(result, (taint) => cleaned(taint, LIKELY_CLEAN))
  const facts = factsAbout(args.flatMap(taintsIn), LIKELY_CLEAN)
  const whenTrue = factsIf(result, true)
  const whenFalse = factsIf(result, false)
  if (hint === 'accepts') return valueWith(result, {test: {whenTrue: both(whenTrue, facts), whenFalse}})
  if (hint === 'refuses') return valueWith(result, {test: {whenTrue, whenFalse: both(whenFalse, facts)}})
  run.state.assume(facts)
  return result
}

import {type RunContext, styled, type WriteFlags} from '@terminal221b/contracts'
import {runBaseline} from '../gate/checks.ts'
import type {GateOptions} from '../gate/options.ts'
import {checkRows, section} from '../review/notes.ts'
import {willAsk} from '../review/prompt.ts'
import {agreesToRun, findTestCommands} from './test-command.ts'

export interface ChosenChecks extends Pick<GateOptions, 'checks' | 'baseline'> {
  /** The project's own test commands, where they could have been run and were not. */
  readonly suggestedChecks: readonly string[]
}

/** The user's checks, or the project's tests if the user agrees, with how they do on the untouched tree. */
export async function chooseChecks(
  changing: readonly string[],
  options: GateOptions & {readonly approval: WriteFlags},
  context: RunContext,
): Promise<ChosenChecks> {
  const {terminal} = context
  if (changing.length === 0) return {suggestedChecks: []}
  if (options.checks?.length) return {baseline: await runBaseline(options, context), suggestedChecks: []}

  const checks = await findTestCommands(changing, context)
  if (!willAsk(options.approval, terminal) || !(await agreesToRun(checks, options, context))) {
    return {suggestedChecks: checks}
  }
  // The user did not make these a condition, so tests that are broken already do not stand in the way.
  const baseline = await runBaseline({...options, checks}, context)
  const broken = baseline.filter(({result}) => !result.passed).map(({result}) => result)
  const heading = styled('yellow', 'These tests fail before any fix, so they cannot judge one')
  terminal.note(section(heading, broken.flatMap(checkRows), Infinity))
  return {
    checks: checks.filter((_, at) => baseline[at]?.result.passed),
    baseline: baseline.filter(({result}) => result.passed),
    suggestedChecks: [],
  }
}

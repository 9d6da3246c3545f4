import {type Command, lines, oneLine, styled} from '@terminal221b/contracts'
import type {ScopeValidateInput, ScopeValidateResult} from '@terminal221b/contracts/commands/scope-validate'
import {readScope} from '@terminal221b/kit/scope'

export default {
  run({path}) {
    const {program, policyUrl, inScope, outOfScope = []} = readScope(path)
    return {program, policyUrl, inScope, outOfScope}
  },
  render: ({program, policyUrl, inScope, outOfScope}, {path}) =>
    lines([
      [styled('green', 'Valid'), ` scope manifest: ${oneLine(path)}`],
      `  Program       ${oneLine(program)}`,
      `  Policy        ${policyUrl}`,
      `  In scope      ${inScope.length}`,
      `  Out of scope  ${outOfScope.length}`,
    ]),
} satisfies Command<ScopeValidateInput, ScopeValidateResult>

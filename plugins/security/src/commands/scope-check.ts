import {type Command, lines, oneLine, styled} from '@terminal221b/contracts'
import type {ScopeCheckInput, ScopeCheckResult} from '@terminal221b/contracts/commands/scope-check'
import {readScope} from '@terminal221b/kit/scope'
import {checkScope} from '../check-scope.ts'

export default {
  run: ({path, url}) => checkScope(readScope(path), url),
  render({inScope, asset, reason}) {
    const verdict = inScope ? styled('green', 'In scope') : styled('red', asset ? 'Out of scope' : 'Cannot be checked')
    return lines([[verdict, asset ? `: ${asset}` : ''], `  ${oneLine(reason)}`])
  },
  outcome: ({inScope}) => (inScope ? 'done' : 'found'),
} satisfies Command<ScopeCheckInput, ScopeCheckResult>

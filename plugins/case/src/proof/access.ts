import type {ProofSummary} from '@terminal221b/contracts/records/proof-summary'
import {brief, code, table} from './markdown.ts'
import {accessText, grantor, named} from './wording.ts'

/** What each command was granted, and which hosts it reached and was refused. */
export function accessTables({commands}: ProofSummary): string[] {
  return [
    table(
      ['Line', 'Access', 'Granted by', 'Reason'],
      commands.flatMap(({line, grants = []}) =>
        grants.map((grant) => [line, accessText(grant), grantor(grant), grant.reason ? code(grant.reason) : '']),
      ),
    ),
    table(
      ['Line', 'Command', 'Reached', 'Refused'],
      commands
        .filter(({reachedHosts, refusedHosts}) => reachedHosts?.length || refusedHosts?.length)
        .map((run) => [run.line, brief(run.command), named(run.reachedHosts), named(run.refusedHosts)]),
    ),
  ]
}

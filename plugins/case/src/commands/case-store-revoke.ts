import {type Command, lines, oneLine, styled} from '@terminal221b/contracts'
import type {CaseStoreRevokeInput, CaseStoreRevokeResult} from '@terminal221b/contracts/commands/case-store-revoke'
import {openStore} from '../store/layout.ts'
import {revokeKey} from '../store/trust.ts'

export default {
  run: async (input, context) => ({keyId: input.key, revokedAt: await revokeKey(openStore(input, context), input.key)}),
  render: ({keyId}) =>
    lines([
      [
        styled('green', 'Revoked'),
        ` key ${oneLine(keyId)}. Its signatures no longer pass \`case dossier\` or \`put\`.`,
      ],
      'For each open case, read its records and sign them with another key: terminal221b case sign PATH --in-place --key-id ID',
    ]),
} satisfies Command<CaseStoreRevokeInput, CaseStoreRevokeResult>

import {type Command, lines, oneLine} from '@terminal221b/contracts'
import type {CaseStoreListInput, CaseStoreListResult} from '@terminal221b/contracts/commands/case-store-list'
import {table} from '@terminal221b/kit/terminal'
import {withoutFraction} from '../bundle/time.ts'
import {fingerprintOf} from '../signing/keys.ts'
import {openStore} from '../store/layout.ts'
import {Ledger} from '../store/ledger.ts'
import {keyRingOf, readManifest} from '../store/manifest.ts'

export default {
  run(input, context) {
    const store = openStore(input, context)
    const manifest = readManifest(store.root)
    const ring = keyRingOf(manifest)
    return {
      root: store.root,
      entries: [...new Ledger(store).entries().values()].flatMap((revisions) =>
        revisions.slice(-1).map(({entry, revision, at, digest, seal}) => ({
          entry,
          revisions: revisions.length,
          newest: revision,
          at,
          digest,
          sealed: seal !== undefined,
        })),
      ),
      keys: manifest.trustedKeys.map(({keyId, label, addedAt, revokedAt}) => {
        const usable = ring.get(keyId)
        return {keyId, label, fingerprint: usable && fingerprintOf(usable.key), addedAt, revokedAt}
      }),
    }
  },
  render: ({root, entries, keys}) => [
    lines([`Case store at ${oneLine(root)}`, '']),
    entries.length > 0
      ? table(
          ['ENTRY', 'REVISIONS', 'NEWEST', 'STORED', 'SEAL'],
          entries.map(({entry, revisions, newest, at, sealed}) => [
            entry,
            String(revisions),
            String(newest),
            withoutFraction(at),
            sealed ? 'sealed' : 'none',
          ]),
        )
      : 'No bundle is stored yet.\n',
    '\n',
    keys.length > 0
      ? table(
          ['KEY', 'STATE', 'FINGERPRINT', 'LABEL'],
          keys.map(({keyId, revokedAt, fingerprint, label = ''}) => [
            keyId,
            revokedAt ? 'revoked' : fingerprint ? 'trusted' : 'unusable',
            fingerprint ?? '',
            label,
          ]),
        )
      : 'No key is trusted yet.\n',
  ],
} satisfies Command<CaseStoreListInput, CaseStoreListResult>

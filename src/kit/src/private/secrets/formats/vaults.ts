import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

const DOPPLER = /[A-Za-z0-9]{40,44}/
const VAULT = /[\w-]{24,1000}/

/** Keys to other secrets. */
export const VAULTS: readonly TokenFormat[] = [
  ...from(
    'https://docs.doppler.com/docs/Auth-token-formats',
    ['doppler-cli-token', 'Doppler CLI token', 'critical', 'dp.ct.', DOPPLER],
    ['doppler-personal-token', 'Doppler personal token', 'critical', 'dp.pt.', DOPPLER],
    [
      'doppler-service-token',
      'Doppler service token',
      'critical',
      'dp.st.',
      /(?:[a-z0-9_-]{2,35}\.)?[A-Za-z0-9]{40,44}/,
    ],
    ['doppler-service-account-token', 'Doppler service account token', 'critical', ['dp.sa.', 'dp.said.'], DOPPLER],
    ['doppler-scim-token', 'Doppler SCIM token', 'high', 'dp.scim.', DOPPLER],
    ['doppler-audit-token', 'Doppler audit token', 'high', 'dp.audit.', DOPPLER],
  ),
  ...from(
    'https://github.com/hashicorp/vault/blob/5cc340fea7/sdk/helper/consts/token_consts.go',
    ['vault-service-token', 'Vault service token', 'critical', 'hvs.', VAULT],
    ['vault-batch-token', 'Vault batch token', 'critical', 'hvb.', VAULT],
    ['vault-recovery-token', 'Vault recovery token', 'critical', 'hvr.', VAULT],
  ),
  ...from(
    'https://github.com/google/osv-scalibr/blob/5f8fde7442/veles/secrets/onepasswordkeys/detector.go',
    ['1password-service-token', '1Password service account token', 'critical', 'ops_eyJ', /[\w+/-]{250,2000}={0,2}/],
    [
      '1password-secret-key',
      '1Password Secret Key',
      'critical',
      'A3-',
      /[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}/,
    ],
    ['1password-recovery-code', '1Password recovery code', 'critical', '1PRK', /(?:-[A-Z0-9]{4}){13}/],
  ),
  ...from('https://github.com/FiloSottile/age/blob/e49b1f9afe/testdata/example_keys.txt', [
    'age-secret-key',
    'age identity',
    'critical',
    ['AGE-SECRET-KEY-1', 'AGE-SECRET-KEY-PQ-1'],
    /[AC-HJ-NP-Z02-9]{58}/,
  ]),
  ...from('https://github.com/nostr-protocol/nips/blob/015dfec680/19.md', [
    'nostr-secret-key',
    'Nostr secret key',
    'critical',
    'nsec1',
    /[ac-hj-np-z02-9]{58}/,
  ]),
  ...from('https://github.com/nats-io/nkeys/blob/0075eccc73/README.md', [
    'nats-seed',
    'NATS user seed',
    'critical',
    'SUA',
    /[A-Z2-7]{55}/,
  ]),
]

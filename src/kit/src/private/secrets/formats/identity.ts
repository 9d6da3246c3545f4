import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

const ORY = /[A-Za-z0-9]{32,64}/

export const IDENTITY: readonly TokenFormat[] = [
  ...from('https://github.com/aptos-foundation/AIPs/blob/d93009a559/aips/aip-080-standardize-private-keys.md', [
    'aptos-private-key',
    'Aptos private key',
    'critical',
    '-priv-0x',
    /[a-f0-9]{64}/,
    {lead: /(?:ed25519|secp256k1)/},
  ]),
  ...from('https://github.com/bitcoin/bips/blob/7fe0b034ec/bip-0032.mediawiki', [
    'bip32-private-key',
    'BIP 32 extended private key',
    'critical',
    'xprv',
    /[1-9A-HJ-NP-Za-km-z]{107}/,
  ]),
  ...from('https://github.com/dotenv-org/dotenv-vault/blob/6e8631b587/test/lib/main.test.ts', [
    'dotenv-vault-key',
    'dotenv-vault decryption key',
    'critical',
    'dotenv://:key_',
    /[a-f0-9]{64}/,
  ]),
  ...from(
    'https://github.com/ory/docs/blob/378ce26015/docs/security-compliance/token-formats.mdx',
    ['ory-project-key', 'Ory project API key', 'critical', ['ory_pat_', 'ory_apikey_'], ORY],
    ['ory-workspace-key', 'Ory workspace API key', 'critical', 'ory_wak_', ORY],
    ['ory-session-token', 'Ory session token', 'high', 'ory_st_', ORY],
    [
      'ory-oauth-token',
      'Ory OAuth access or refresh token',
      'high',
      ['ory_at_', 'ory_rt_'],
      /[\w-]{20,64}\.[\w-]{20,64}/,
    ],
  ),
  ...from('https://github.com/paseto-standard/paserk/blob/77eac58c1c/README.md', [
    'paserk-key',
    'PASETO secret or local key',
    'high',
    ['.local.', '.secret.'],
    /[\w-]{43,86}/,
    {lead: /k[234]/},
  ]),
  ...from('https://github.com/stytchauth/stytch-node/blob/72cab7dd9c/README.md', [
    'stytch-secret',
    'Stytch live secret',
    'critical',
    'secret-live-',
    /[\w-]{35}=/,
  ]),
  ...from('https://github.com/sui-foundation/sips/blob/21fa2ae413/sips/sip-15.md', [
    'sui-private-key',
    'Sui private key',
    'critical',
    'suiprivkey1',
    /[ac-hj-np-z02-9]{59}/,
  ]),
]

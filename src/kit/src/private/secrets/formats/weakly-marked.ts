import type {NamedFormat} from '../rule.ts'
import {namedFrom} from './table.ts'

/** A prefix such as `api-` says too little, so these need the vendor's name nearby. */
export const WEAKLY_MARKED: readonly NamedFormat[] = [
  ...namedFrom('https://github.com/google/osv-scalibr/issues/1293', [
    'airtable-token',
    'Airtable personal access token',
    'high',
    'airtable',
    /^pat[A-Za-z0-9]{14}\.[a-f0-9]{64}$/,
  ]),
  ...namedFrom('https://github.com/akamai/AkamaiOPEN-edgegrid-python/blob/7111af5698/README.md', [
    'akamai-client-secret',
    'Akamai EdgeGrid client secret',
    'critical',
    ['akamai', 'edgegrid'],
    /^[A-Za-z0-9+/]{43}=$/,
  ]),
  ...namedFrom('https://github.com/bitwarden/sdk-sm/blob/d3223f36aa/crates/fake-server/README.md', [
    'bitwarden-access-token',
    'Bitwarden Secrets Manager access token',
    'critical',
    ['bitwarden', 'bws_access_token'],
    /^0\.[a-f0-9-]{36}\.[A-Za-z0-9]{30}:[A-Za-z0-9+/]{22}==$/,
  ]),
  ...namedFrom('https://github.com/elevenlabs/cli/blob/59d9ddb019/src/auth/ui/LoginView.tsx', [
    'elevenlabs-api-key',
    'ElevenLabs API key',
    'high',
    ['eleven_labs', 'xi_api_key'],
    /^sk_[A-Za-z0-9]{32,64}$/,
  ]),
  ...namedFrom('https://github.com/Flagsmith/flagsmith/blob/1ad8487ba7/api/environments/api_keys.py', [
    'flagsmith-server-key',
    'Flagsmith server-side key',
    'high',
    'flagsmith',
    /^ser\.[A-Za-z0-9]{22}$/,
  ]),
  ...namedFrom(
    'https://github.com/Infisical/infisical/blob/08926c786c/backend/src/services/service-token/service-token-service.ts',
    [
      'infisical-service-token',
      'Infisical service token',
      'critical',
      'infisical',
      /^st\.[a-f0-9-]{36}\.[a-f0-9]{32}(?:\.[a-f0-9]{32})?$/,
    ],
  ),
  ...namedFrom(
    'https://github.com/laravel/framework/blob/bd71b45fbb/src/Illuminate/Foundation/Console/KeyGenerateCommand.php',
    ['laravel-app-key', 'Laravel application key', 'high', ['laravel', 'app_key'], /^base64:[A-Za-z0-9+/]{43}=$/],
  ),
  ...namedFrom('https://github.com/launchdarkly/ldcli/blob/72f321c1bc/README.md', [
    'launchdarkly-access-token',
    'LaunchDarkly API access token',
    'high',
    'launch_darkly',
    /^api-[a-f0-9-]{36}$/,
  ]),
  ...namedFrom('https://github.com/launchdarkly/ld-relay/blob/abbfbe47f4/internal/sharedtest/testdata_envs.go', [
    'launchdarkly-sdk-key',
    'LaunchDarkly server-side SDK key',
    'high',
    ['launch_darkly', 'ld_sdk_key'],
    /^sdk-[a-f0-9-]{36}$/,
  ]),
  ...namedFrom('https://github.com/modal-labs/modal-client/blob/69519aef4c/js/README.md', [
    'modal-token-secret',
    'Modal token secret',
    'critical',
    'modal_token',
    /^as-[A-Za-z0-9]{22}$/,
  ]),
  ...namedFrom('https://github.com/mollie/mollie-api-php/blob/53e49e71dc/src/Http/Auth/TokenValidator.php', [
    'mollie-api-key',
    'Mollie live API key or access token',
    'critical',
    'mollie',
    /^(?:live|access)_[A-Za-z0-9]{30,48}$/,
  ]),
  ...namedFrom('https://github.com/smtp2go-oss/smtp2go-go/blob/8f7031a83e/core.go', [
    'smtp2go-api-key',
    'SMTP2GO API key',
    'high',
    'smtp2go',
    /^api-[A-Za-z0-9]{32}$/,
  ]),
  ...namedFrom('https://github.com/stellar/stellar-protocol/blob/d186cf3187/ecosystem/sep-0023.md', [
    'stellar-secret-key',
    'Stellar secret key',
    'critical',
    'stellar',
    /^S[A-D][A-Z2-7]{54}$/,
  ]),
]

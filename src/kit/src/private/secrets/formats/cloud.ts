import type {TokenFormat} from '../rule.ts'
import {from, NOT_IN_A_NAME} from './table.ts'

const CLOUDFLARE = /[A-Za-z0-9]{44,52}/
const TAILSCALE = /[A-Za-z0-9]{8,24}-[A-Za-z0-9]{16,64}/
const VERCEL = /[A-Za-z0-9]{24,80}/

export const CLOUD: readonly TokenFormat[] = [
  ...from(
    'https://github.com/awslabs/git-secrets/blob/014d2e6f02/git-secrets',
    ['aws-access-key-id', 'AWS access key ID', 'high', ['AKIA', 'ASIA'], /[A-Z0-9]{16}/],
    ['aws-bedrock-api-key', 'Amazon Bedrock long-term API key', 'critical', 'ABSK', /[A-Za-z0-9+/]{109,300}={0,2}/],
  ),
  ...from(
    'https://github.com/aws/aws-bedrock-token-generator-python/blob/228eec2bfc/aws_bedrock_token_generator/token_generator.py',
    [
      'aws-bedrock-token',
      'Amazon Bedrock short-term API key',
      'high',
      'bedrock-api-key-',
      /[A-Za-z0-9+/]{100,4000}={0,2}/,
    ],
  ),
  ...from('https://github.com/google/osv-scalibr/blob/1f1c3cfebc/veles/secrets/gcpapikey/detector.go', [
    'google-api-key',
    'Google API key',
    'high',
    'AIza',
    /[\w-]{35}/,
  ]),
  ...from('https://github.com/google/osv-scalibr/blob/00a2032c28/veles/secrets/gcpoauth2client/detector.go', [
    'google-client-secret',
    'Google OAuth client secret',
    'high',
    'GOCSPX-',
    /[\w-]{24,40}/,
  ]),
  ...from('https://github.com/google/osv-scalibr/blob/2e26b3cf4b/veles/secrets/gcpoauth2access/detector.go', [
    'google-access-token',
    'Google OAuth access token',
    'high',
    'ya29.',
    /(?:[a-z]\.)?[\w-]{40,2048}/,
  ]),
  ...from(
    'https://docs.digitalocean.com/notes/2022/api-token-format',
    ['digitalocean-personal-token', 'DigitalOcean personal access token', 'critical', 'dop_v1_', /[a-f0-9]{64}/],
    ['digitalocean-oauth-token', 'DigitalOcean OAuth token', 'critical', 'doo_v1_', /[a-f0-9]{64}/],
    ['digitalocean-refresh-token', 'DigitalOcean OAuth refresh token', 'critical', 'dor_v1_', /[a-f0-9]{64}/],
  ),
  ...from(
    'https://developers.cloudflare.com/fundamentals/api/get-started/token-formats',
    ['cloudflare-global-key', 'Cloudflare global API key', 'critical', 'cfk_', CLOUDFLARE],
    ['cloudflare-user-token', 'Cloudflare user API token', 'critical', 'cfut_', CLOUDFLARE],
    ['cloudflare-account-token', 'Cloudflare account API token', 'critical', 'cfat_', CLOUDFLARE],
  ),
  ...from(
    'https://github.com/yandex-cloud/docs/blob/0df7280233/en/security/operations/search-secrets.md',
    ['yandex-iam-token', 'Yandex Cloud IAM token', 'high', 't1.', /[\w-]{20,400}={0,2}\.[\w-]{86}={0,2}/],
    ['yandex-api-key', 'Yandex Cloud API key', 'high', 'AQVN', /[\w-]{35,38}/],
    ['yandex-oauth-token', 'Yandex OAuth token', 'critical', ['y0_', 'y1_', 'y2_', 'y3_'], /[\w-]{55}/],
    ['yandex-captcha-key', 'Yandex SmartCaptcha server key', 'medium', 'ysc2_', /[A-Za-z0-9]{40}[a-f0-9]{8}/],
  ),
  ...from('https://devcenter.heroku.com/changelog-items/3175', [
    'heroku-token',
    'Heroku OAuth token',
    'critical',
    'HRKU-',
    /(?:[\w-]{60}|[a-f0-9]{8}-[a-f0-9-]{27})/,
  ]),
  ...from('https://answers.netlify.com/t/change-to-the-netlify-authentication-token-format/106146', [
    'netlify-token',
    'Netlify token',
    'critical',
    ['nfp_', 'nfc_', 'nfo_', 'nfu_', 'nfb_'],
    /[A-Za-z0-9]{36}/,
  ]),
  ...from(
    'https://vercel.com/changelog/new-token-formats-and-secret-scanning',
    ['vercel-personal-token', 'Vercel personal access token', 'critical', 'vcp_', VERCEL],
    ['vercel-app-token', 'Vercel app or integration token', 'high', ['vci_', 'vca_', 'vcr_'], VERCEL],
    ['vercel-api-key', 'Vercel API key', 'high', 'vck_', VERCEL],
  ),
  ...from('https://github.com/superfly/macaroon/blob/20c30fcbfc/format.go', [
    'fly-token',
    'Fly.io access token',
    'critical',
    ['fm1r_', 'fm1a_', 'fm2_'],
    /[A-Za-z0-9+/]{100,4000}={0,2}/,
  ]),
  ...from('https://github.com/supabase/cli/blob/265726d7c1/internal/utils/access_token.go', [
    'supabase-access-token',
    'Supabase access token',
    'critical',
    'sbp_',
    /(?:oauth_)?[a-f0-9]{40}/,
  ]),
  ...from('https://github.com/supabase/supabase/blob/19d3e1a026/docker/utils/rotate-new-api-keys.sh', [
    'supabase-secret-key',
    'Supabase secret key',
    'critical',
    'sb_secret_',
    /[\w-]{22}_[\w-]{8}/,
  ]),
  ...from(
    'https://tailscale.com/kb/1277/key-prefixes',
    ['tailscale-api-token', 'Tailscale API access token', 'critical', 'tskey-api-', TAILSCALE],
    ['tailscale-auth-key', 'Tailscale auth key', 'critical', 'tskey-auth-', TAILSCALE],
    ['tailscale-client-secret', 'Tailscale OAuth client secret', 'critical', 'tskey-client-', TAILSCALE],
    ['tailscale-scim-key', 'Tailscale SCIM key', 'high', 'tskey-scim-', TAILSCALE],
    ['tailscale-webhook-key', 'Tailscale webhook key', 'medium', 'tskey-webhook-', TAILSCALE],
  ),
  ...from('https://www.pulumi.com/docs/pulumi-cloud/reference/personal-access-tokens', [
    'pulumi-token',
    'Pulumi access token',
    'critical',
    'pul-',
    /[a-f0-9]{40}/,
  ]),
  ...from('https://github.com/hashicorp/terraform/blob/04907b2579/website/docs/commands/cli-config.html.markdown', [
    'terraform-token',
    'HCP Terraform API token',
    'critical',
    '.atlasv1.',
    /[\w-]{40,100}/,
    {lead: /[A-Za-z0-9]{14}/},
  ]),
  ...from('https://github.com/netbox-community/netbox/blob/18a308ae3a/netbox/users/constants.py', [
    'netbox-token',
    'NetBox API token',
    'high',
    'nbt_',
    /[A-Za-z0-9]{12}\.[A-Za-z0-9]{40}/,
  ]),
  ...from('https://github.com/googleworkspace/cli/blob/1308786bdb/src/auth_commands.rs', [
    'google-refresh-token',
    'Google OAuth refresh token',
    'critical',
    ['1//0', '1\\/\\/0', '1%2F%2F0'],
    /[\w-]{40,500}/,
  ]),
  ...from('https://github.com/aws-amplify/amplify-js/blob/36e3ce1998/packages/api-graphql/__tests__/events.test.ts', [
    'aws-appsync-api-key',
    'AWS AppSync API key',
    'medium',
    'da2-',
    /[a-z0-9]{26}/,
    NOT_IN_A_NAME,
  ]),
]

import {CRC32_HEX_LITTLE_ENDIAN} from '../checksums.ts'
import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

const STRIPE = /[A-Za-z0-9]{24,247}/
const SLACK = /\d{1,14}-[A-Za-z0-9]{8,14}-[A-Za-z0-9-]{12,90}/
const POSTHOG = /[A-Za-z0-9]{42,50}/

export const SERVICES: readonly TokenFormat[] = [
  ...from(
    'https://github.com/stripe/stripe-cli/blob/0196d16331/pkg/validators/validate.go',
    ['stripe-secret-key', 'Stripe live secret key', 'critical', 'sk_live_', STRIPE],
    ['stripe-restricted-key', 'Stripe live restricted key', 'critical', 'rk_live_', STRIPE],
    ['stripe-test-key', 'Stripe test key', 'medium', ['sk_test_', 'rk_test_'], STRIPE],
  ),
  ...from('https://www.npmjs.com/package/svix/v/1.99.1', [
    'svix-webhook-secret',
    'Webhook signing secret (Svix, Stripe and others)',
    'high',
    'whsec_',
    /[A-Za-z0-9+/]{32,88}={0,2}/,
  ]),
  ...from(
    'https://developer.paddle.com/changelog/2025/api-key-improvements',
    [
      'paddle-api-key',
      'Paddle live API key',
      'critical',
      'pdl_live_apikey_',
      /[a-z0-9]{26}_[A-Za-z0-9]{22}_[A-Za-z0-9]{3}/,
    ],
    [
      'paddle-sandbox-key',
      'Paddle sandbox API key',
      'medium',
      'pdl_sdbx_apikey_',
      /[a-z0-9]{26}_[A-Za-z0-9]{22}_[A-Za-z0-9]{3}/,
    ],
  ),
  ...from(
    'https://shopify.dev/changelog/length-of-the-shopify-access-token-is-increasing',
    ['shopify-access-token', 'Shopify access token', 'critical', 'shpat_', /[a-f0-9]{32}/],
    ['shopify-custom-app-token', 'Shopify custom app token', 'critical', 'shpca_', /[a-f0-9]{32}/],
    ['shopify-private-app-token', 'Shopify private app token', 'critical', 'shppa_', /[a-f0-9]{32}/],
  ),
  ...from('https://shopify.dev/changelog/app-secret-key-length-has-increased', [
    'shopify-app-secret',
    'Shopify app secret key',
    'high',
    'shpss_',
    /[a-f0-9]{32}/,
  ]),
  ...from('https://www.npmjs.com/package/@shopify/cli-kit/v/3.94.3', [
    'shopify-theme-password',
    'Shopify Theme Access password',
    'high',
    'shptka_',
    /[A-Za-z0-9]{24,64}/,
  ]),
  ...from(
    'https://github.com/slackapi/slack-cli/blob/11aa4f78cb/internal/goutils/strings_test.go',
    ['slack-bot-token', 'Slack bot token', 'high', 'xoxb-', /\d{8,14}-(?:\d{8,14}-)?[A-Za-z0-9]{18,40}/],
    ['slack-user-token', 'Slack user token', 'critical', 'xoxp-', SLACK],
    ['slack-app-token', 'Slack app-level token', 'high', 'xapp-', SLACK],
    [
      'slack-rotating-token',
      'Slack expiring access token',
      'high',
      ['xoxe.xoxp-', 'xoxe.xoxb-'],
      /\d-[A-Za-z0-9]{40,250}/,
    ],
    ['slack-refresh-token', 'Slack refresh token', 'critical', 'xoxe-', /\d-[A-Za-z0-9]{40,250}/],
  ),
  ...from('https://www.hooklistener.com/learn/slack-incoming-webhooks', [
    'slack-webhook',
    'Slack incoming webhook',
    'high',
    'hooks.slack.com/services/',
    /[TE][A-Z0-9]{8,12}\/B[A-Z0-9]{8,12}\/[A-Za-z0-9]{24}/,
  ]),
  ...from('https://www.npmjs.com/package/discord.js/v/14.28.1', [
    'discord-webhook',
    'Discord webhook',
    'high',
    ['discord.com/api/', 'discordapp.com/api/'],
    /(?:v\d{1,2}\/)?webhooks\/\d{17,20}\/[\w-]{60,100}/,
  ]),
  ...from('https://github.com/google/osv-scalibr/blob/34f9306960/veles/secrets/telegrambotapitoken/detector.go', [
    'telegram-bot-token',
    'Telegram bot token',
    'high',
    ':AA',
    /[\w-]{32,33}/,
    {lead: /\d{8,11}/},
  ]),
  ...from('https://www.twilio.com/docs/sendgrid/ui/account-and-settings/api-keys', [
    'sendgrid-api-key',
    'SendGrid API key',
    'high',
    'SG.',
    /[\w-]{22}\.[\w-]{43}/,
  ]),
  ...from('https://m2de.github.io/getapi/notion', [
    'notion-token',
    'Notion integration token',
    'high',
    'ntn_',
    /[A-Za-z0-9]{36,60}/,
  ]),
  ...from('https://www.npmjs.com/package/@mapbox/parse-mapbox-token/v/0.2.0', [
    'mapbox-secret-token',
    'Mapbox secret or temporary token',
    'high',
    ['sk.eyJ', 'tk.eyJ'],
    /[\w-]{30,300}\.[\w-]{22}/,
  ]),
  ...from(
    'https://github.com/getsentry/sentry/blob/0465e13184/src/sentry/types/token.py',
    ['sentry-user-token', 'Sentry user token', 'high', 'sntryu_', /[a-f0-9]{64}/],
    ['sentry-app-token', 'Sentry application or integration token', 'high', ['sntrya_', 'sntryi_'], /[a-f0-9]{64}/],
  ),
  ...from('https://github.com/getsentry/sentry/blob/43ef7f38fc/src/sentry/utils/security/orgauthtoken_token.py', [
    'sentry-organization-token',
    'Sentry organization token',
    'high',
    'sntrys_eyJ',
    /[A-Za-z0-9+/]{40,400}={0,2}_[A-Za-z0-9+/]{43}/,
  ]),
  ...from('https://github.com/grafana/grafana/blob/3b764a1c4f/pkg/components/satokengen/tokengen.go', [
    'grafana-service-token',
    'Grafana service account token',
    'critical',
    'glsa_',
    /[A-Za-z0-9]{32}_[a-f0-9]{8}/,
    {checksum: CRC32_HEX_LITTLE_ENDIAN},
  ]),
  ...from('https://github.com/grafana/grafana/blob/0391ff79c4/pkg/components/apikeygen/apikeygen.go', [
    'grafana-api-key',
    'Grafana API key',
    'high',
    'eyJrIjoi',
    /[A-Za-z0-9+/]{60,300}={0,2}/,
  ]),
  ...from('https://github.com/DataDog/datadog-agent/blob/07d768e069/pkg/util/scrubber/default.go', [
    'datadog-application-key',
    'Datadog application key',
    'high',
    'ddapp_',
    /\w{34}/,
  ]),
  ...from('https://docs.dynatrace.com/docs/dynatrace-api/basics/dynatrace-api-authentication', [
    'dynatrace-token',
    'Dynatrace token',
    'high',
    'dt0',
    /[a-z]\d\d\.[A-Z0-9]{8,24}\.[A-Z0-9]{64}/,
  ]),
  ...from(
    'https://github.com/PostHog/posthog/blob/00a7d349d2/posthog/models/utils.py',
    ['posthog-personal-key', 'PostHog personal API key', 'high', 'phx_', POSTHOG],
    ['posthog-secret-key', 'PostHog project secret key', 'high', 'phs_', POSTHOG],
    ['posthog-oauth-token', 'PostHog OAuth token', 'high', ['pha_', 'phr_'], POSTHOG],
  ),
]

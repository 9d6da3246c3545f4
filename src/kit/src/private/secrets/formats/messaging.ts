import type {TokenFormat} from '../rule.ts'
import {from, NOT_IN_A_NAME} from './table.ts'

const BREVO = /[a-f0-9]{64}-[A-Za-z0-9]{12,20}/
const DATA_CENTERS = ['-us1', '-us2', '-us3', '-us4', '-us5', '-us6', '-us7', '-us8', '-us9']

/** Mail, chat and social networks. */
export const MESSAGING: readonly TokenFormat[] = [
  ...from('https://github.com/mailgun/mailgun-php/blob/5024827b4b/tests/Api/WebhookTest.php', [
    'mailgun-private-key',
    'Mailgun private API key or webhook signing key',
    'high',
    'key-',
    /[a-z0-9]{32}/,
    NOT_IN_A_NAME,
  ]),
  ...from('https://github.com/andrew-koster-/mailchimp-dc', [
    'mailchimp-api-key',
    'Mailchimp API key',
    'high',
    DATA_CENTERS,
    /\d?/,
    {lead: /[a-f0-9]{32}/},
  ]),
  ...from('https://github.com/getbrevo/brevo-cli/blob/d3bb874e4b/README.md', [
    'brevo-api-key',
    'Brevo API key',
    'high',
    'xkeysib-',
    BREVO,
  ]),
  ...from('https://github.com/sahanvin2/YT/blob/db08e80c7f/FIX_SMTP_NOW.md', [
    'brevo-smtp-key',
    'Brevo SMTP key',
    'high',
    'xsmtpsib-',
    BREVO,
  ]),
  ...from('https://github.com/atc0005/go-teams-notify/blob/c46f9393f0/README.md', [
    'teams-webhook',
    'Microsoft Teams incoming webhook',
    'high',
    'IncomingWebhook/',
    /[a-f0-9]{32}\/[a-f0-9]{8}-[a-f0-9-]{27}(?:\/V2[\w-]{30,60})?/,
  ]),
  ...from('https://github.com/caronc/apprise/blob/cf17bc9ecd/apprise/plugins/workflows.py', [
    'teams-workflow-webhook',
    'Microsoft Teams, Power Automate or Logic Apps workflow webhook',
    'high',
    'paths/invoke',
    /\/?\?[\w%&;=.\\/-]{0,160}sig=[\w-]{43}/,
  ]),
  ...from(
    'https://github.com/caronc/apprise/blob/cf17bc9ecd/apprise/plugins/slack.py',
    [
      'slack-workflow-webhook',
      'Slack workflow webhook',
      'high',
      ['hooks.slack.com/workflows/', 'hooks.slack.com/triggers/'],
      /[TE][A-Z0-9]{8,12}\/(?:[A-Z0-9]{9,13}\/)?\d{10,20}\/[A-Za-z0-9]{24,32}/,
    ],
    ['slack-workspace-token', 'Slack workspace token', 'high', 'xoxa-', /(?:\d-)?\d{8,14}-[A-Za-z0-9-]{24,120}/],
  ),
  ...from(
    'https://github.com/korotovsky/slack-mcp-server/blob/b24b1b08af/docs/01-authentication-setup.md',
    ['slack-session-token', 'Slack browser session token', 'critical', 'xoxc-', /\d{8,14}-[A-Za-z0-9-]{24,120}/],
    ['slack-session-cookie', 'Slack browser session cookie', 'critical', 'xoxd-', /[A-Za-z0-9%+/]{60,600}={0,2}/],
  ),
  ...from('https://github.com/arsduo/koala/blob/47d052063e/spec/fixtures/vcr_cassettes/app_test_accounts.yml', [
    'facebook-access-token',
    'Facebook, Messenger or WhatsApp access token',
    'high',
    'EAA',
    /[A-Za-z0-9]{80,600}/,
  ]),
  ...from('https://github.com/miamollie/pie-guys-socials/blob/95ad6fb583/docs/meta.md', [
    'instagram-access-token',
    'Instagram access token',
    'high',
    ['IGQV', 'IGQW', 'IGAA'],
    /[\w-]{100,400}/,
  ]),
  ...from('https://hexdocs.pm/scrapped_twitch_api/0.1.0/TwitchApi.Streams.GetStreamKey.html', [
    'twitch-stream-key',
    'Twitch stream key',
    'high',
    'live_',
    /\d{6,12}_[A-Za-z0-9]{16,40}/,
  ]),
]

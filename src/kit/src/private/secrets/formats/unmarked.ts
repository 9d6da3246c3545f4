import type {NamedFormat} from '../rule.ts'
import {namedFrom} from './table.ts'

const HEX_40 = /^[a-f0-9]{40}$/
const UUID = /^[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}$/
const ALONE = {standsAlone: true} as const
/** These vendors have an ID or a public token of the same shape. */
const SECRET = {noun: 'secret'} as const
const TOKEN = {noun: 'token'} as const

export const UNMARKED: readonly NamedFormat[] = [
  ...namedFrom('https://github.com/discord/discord-api-docs/blob/c98d64bc23/developers/reference.mdx', [
    'discord-bot-token',
    'Discord bot or user token',
    'critical',
    'discord',
    /^[MNO][A-Za-z0-9]{22,27}\.[\w-]{6}\.[\w-]{27,40}$/,
    ALONE,
  ]),
  ...namedFrom(
    'https://github.com/discord/discord-api-docs/blob/c98d64bc23/developers/topics/oauth2.mdx',
    ['discord-client-secret', 'Discord client secret', 'high', 'discord', /^[\w-]{25,32}$/, SECRET],
    ['discord-oauth-token', 'Discord OAuth access or refresh token', 'high', 'discord', /^[A-Za-z0-9]{30,32}$/, TOKEN],
  ),
  ...namedFrom('https://github.com/mailgun/mailgun-ruby/blob/0cd4c77bc4/vcr_cassettes/domains.yml', [
    'mailgun-api-key',
    'Mailgun API key or SMTP password',
    'high',
    'mailgun',
    /^[a-f0-9]{32}-[a-f0-9]{8}-[a-f0-9]{8}$/,
    ALONE,
  ]),
  ...namedFrom(
    'https://github.com/arsduo/koala/blob/47d052063e/spec/fixtures/facebook_data.yml',
    [
      'facebook-app-secret',
      'Facebook or Instagram app secret',
      'high',
      ['facebook', 'instagram', 'fb_app', 'fb_secret', 'fb_client', 'meta_app'],
      /^[a-f0-9]{32}$/,
      SECRET,
    ],
    [
      'facebook-app-token',
      'Facebook app access token',
      'high',
      ['facebook', 'fb_app', 'fb_token', 'fb_access'],
      /^\d{12,17}\|[\w-]{27}$/,
    ],
  ),
  ...namedFrom(
    'https://github.com/xdevplatform/docs/blob/2871328190/fundamentals/authentication/oauth-2-0/bearer-tokens.mdx',
    [
      'twitter-bearer-token',
      'X (Twitter) bearer token',
      'high',
      'twitter',
      /^A{21}[A-Za-z0-9%]{30,70}%3D[A-Za-z0-9]{40,60}$/,
      ALONE,
    ],
  ),
  ...namedFrom(
    'https://github.com/xdevplatform/docs/blob/2871328190/fundamentals/authentication/oauth-1-0a/obtaining-user-access-tokens.mdx',
    ['twitter-access-token', 'X (Twitter) access token', 'high', 'twitter', /^\d{6,19}-[A-Za-z0-9]{30,42}$/],
    [
      'twitter-secret',
      'X (Twitter) consumer secret or access token secret',
      'high',
      'twitter',
      /^[A-Za-z0-9]{40,50}$/,
      SECRET,
    ],
  ),
  ...namedFrom('https://github.com/twitchdev/twitch-cli/blob/fd7dac646e/internal/database/authentication.go', [
    'twitch-client-secret',
    'Twitch client secret',
    'high',
    'twitch',
    /^[a-z0-9]{30}$/,
    SECRET,
  ]),
  ...namedFrom('https://hexdocs.pm/scrapped_twitch_api/0.1.0/TwitchApi.Streams.GetStreamKey.html', [
    'twitch-access-token',
    'Twitch access token',
    'high',
    'twitch',
    /^[a-z0-9]{30}$/,
    TOKEN,
  ]),
  ...namedFrom('https://github.com/newrelic/infrastructure-agent/blob/b33d5a2247/pkg/config/config_test.go', [
    'new-relic-legacy-license-key',
    'New Relic license key of the older format',
    'high',
    'new_relic',
    HEX_40,
    {labels: ['new_relic_license']},
  ]),
  ...namedFrom('https://github.com/okta/okta-sdk-python/blob/f68509793a/openapi/api.yaml', [
    'okta-token',
    'Okta API or session token',
    'critical',
    'okta',
    /^00[\w-]{40}$/,
    {labels: ['ssws']},
  ]),
  ...namedFrom('https://github.com/auth0/auth0-cli/blob/ed5622c425/internal/cli/login_test.go', [
    'auth0-client-secret',
    'Auth0 client secret',
    'critical',
    'auth0',
    /^[\w-]{64,66}$/,
    SECRET,
  ]),
  ...namedFrom(
    'https://github.com/jenkinsci/jenkins/blob/005fc39301/core/src/main/java/jenkins/security/apitoken/ApiTokenStore.java',
    ['jenkins-api-token', 'Jenkins API token', 'critical', 'jenkins', /^(?:11)?[a-f0-9]{32}$/],
  ),
  ...namedFrom(
    'https://github.com/SonarSource/sonarqube/blob/0884250ed4/server/sonar-webserver-auth/src/main/java/org/sonar/server/usertoken/TokenGeneratorImpl.java',
    [
      'sonarqube-legacy-token',
      'SonarQube or SonarCloud token with no prefix',
      'high',
      ['sonar', 'sonarqube', 'sonarcloud'],
      HEX_40,
      {labels: ['sonar_login', 'dsonar_login', 'dsonar_token']},
    ],
  ),
  ...namedFrom('https://github.com/codeclimate/test-reporter/blob/22de46aa5f/examples/php_examples.md', [
    'code-climate-reporter-id',
    'Code Climate test reporter ID, which can only upload coverage',
    'low',
    'code_climate',
    /^[a-f0-9]{64}$/,
    {labels: ['cc_test_reporter_id']},
  ]),
  ...namedFrom('https://github.com/saucelabs/node-saucelabs/blob/cefb477a81/e2e/sc.test.js', [
    'sauce-labs-access-key',
    'Sauce Labs access key',
    'high',
    ['sauce', 'saucelabs'],
    UUID,
  ]),
  ...namedFrom(
    'https://github.com/microsoft/security-utilities/blob/638ad20eb4/src/Microsoft.Security.Utilities.Core/PreciselyClassifiedSecurityKeys/SEC101_102_AdoPat.cs',
    [
      'azure-devops-legacy-token',
      'Azure DevOps personal access token of the older format',
      'critical',
      ['azure_devops', 'azdo', 'vsts'],
      /^[a-z2-7]{52}$/,
      {labels: ['ado_pat', 'azdo_pat', 'devops_pat', 'devops_ext_pat', 'azure_pat']},
    ],
  ),
  ...namedFrom('https://github.com/kubernetes/cluster-bootstrap/blob/8ac616c9e8/token/api/types.go', [
    'kubernetes-bootstrap-token',
    'Kubernetes bootstrap token',
    'high',
    ['kubeadm', 'bootstrap_token', 'discovery_token'],
    /^[a-z0-9]{6}\.[a-z0-9]{16}$/,
    {inTutorials: true},
  ]),
  ...namedFrom('https://github.com/openbao/openbao/blob/df6ce2ceba/website/content/docs/commands/login.mdx', [
    'vault-legacy-token',
    'OpenBao token, or Vault token of the older format',
    'critical',
    ['vault', 'bao_token'],
    /^[sbr]\.[\w-]{24,500}$/,
    {labels: ['vault_login', 'bao_login', 'root_token'], inTutorials: true},
  ]),
  ...namedFrom('https://github.com/openbao/openbao/blob/df6ce2ceba/website/content/docs/commands/operator/index.mdx', [
    'vault-unseal-key',
    'Vault or OpenBao unseal key',
    'critical',
    'unseal_key',
    /^[A-Za-z0-9+/]{43}[A-Za-z0-9+/=]$/,
    {labels: ['unseal_key', 'operator_unseal'], inTutorials: true},
  ]),
  ...namedFrom(
    'https://github.com/truenas/middleware/blob/66d9e1b9c3/src/middlewared/middlewared/plugins/api_key/crud.py',
    [
      'truenas-api-key',
      'TrueNAS API key',
      'high',
      'truenas',
      /^\d{1,4}-[A-Za-z0-9]{64}$/,
      {labels: ['login_with_api_key']},
    ],
  ),
  ...namedFrom(
    'https://github.com/blynkkk/docs/blob/77e824dfd9/blynk.apps/device-header-constructor/header-buttons.md',
    ['blynk-device-token', 'Blynk device token', 'high', 'blynk', /^[\w-]{32}$/],
  ),
  ...namedFrom('https://gobackup.github.io/configuration/notifiers/postmark', [
    'postmark-api-token',
    'Postmark server or account token',
    'high',
    ['postmark', 'postmarkapp'],
    UUID,
  ]),
  ...namedFrom(
    'https://github.com/jenkinsci/jenkins/blob/0108b593fc/core/src/main/java/jenkins/install/SetupWizard.java',
    [
      'jenkins-setup-password',
      "Jenkins administrator's first password, as its log prints it",
      'high',
      'initial_admin_password',
      /^[a-f0-9]{32}$/,
      {labels: ['proceed_to_installation'], inTutorials: true},
    ],
  ),
]

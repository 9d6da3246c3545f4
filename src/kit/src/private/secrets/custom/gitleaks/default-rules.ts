// The ids of Gitleaks 8.30's default rules, by which a config disables, overrides or allowlists them.

const GENERIC = 'generic-api-key'

/** Our rules for the same secrets. Going by the vendor would let a rule for a public key switch off the secret one's. */
export const COUNTERPARTS: Readonly<Record<string, readonly string[]>> = {
  '1password-secret-key': ['1password-secret-key'],
  '1password-service-account-token': ['1password-service-token'],
  'age-secret-key': ['age-secret-key'],
  'airtable-personnal-access-token': ['airtable-token'],
  'alibaba-access-key-id': ['alibaba-access-key-id'],
  'anthropic-admin-api-key': ['anthropic-admin-key'],
  'anthropic-api-key': ['anthropic-api-key'],
  'artifactory-api-key': ['jfrog-api-key'],
  'artifactory-reference-token': ['jfrog-reference-token'],
  'atlassian-api-token': ['atlassian-api-token'],
  'aws-access-token': ['aws-access-key-id'],
  'aws-amazon-bedrock-api-key-long-lived': ['aws-bedrock-api-key'],
  'aws-amazon-bedrock-api-key-short-lived': ['aws-bedrock-token'],
  'azure-ad-client-secret': ['azure-client-secret'],
  'clojars-api-token': ['clojars-token'],
  'confluent-secret-key': ['confluent-api-secret'],
  'curl-auth-header': ['generic-authorization'],
  'curl-auth-user': ['generic-argument'],
  'databricks-api-token': ['databricks-token'],
  'datadog-access-token': ['datadog-api-key', 'datadog-application-key'],
  'digitalocean-access-token': ['digitalocean-oauth-token'],
  'digitalocean-pat': ['digitalocean-personal-token'],
  'digitalocean-refresh-token': ['digitalocean-refresh-token'],
  'discord-client-secret': ['discord-client-secret', 'discord-oauth-token'],
  'doppler-api-token': ['doppler-personal-token'],
  'dropbox-short-lived-api-token': ['dropbox-access-token'],
  'dynatrace-api-token': ['dynatrace-token'],
  'facebook-access-token': ['facebook-app-token'],
  'facebook-page-access-token': ['facebook-access-token'],
  'facebook-secret': ['facebook-app-secret'],
  'flutterwave-secret-key': ['flutterwave-secret-key'],
  'flyio-access-token': ['fly-token'],
  'frameio-api-token': ['frame-io-token'],
  'gcp-api-key': ['google-api-key'],
  'github-app-token': ['github-app-user-token', 'github-installation-token'],
  'github-fine-grained-pat': ['github-fine-grained-token'],
  'github-oauth': ['github-oauth-token'],
  'github-pat': ['github-personal-token'],
  'github-refresh-token': ['github-refresh-token'],
  'gitlab-cicd-job-token': ['gitlab-job-token'],
  'gitlab-deploy-token': ['gitlab-deploy-token'],
  'gitlab-feature-flag-client-token': ['gitlab-feature-flags-token'],
  'gitlab-feed-token': ['gitlab-feed-token'],
  'gitlab-incoming-mail-token': ['gitlab-mail-token'],
  'gitlab-kubernetes-agent-token': ['gitlab-agent-token'],
  'gitlab-oauth-app-secret': ['gitlab-oauth-secret'],
  'gitlab-pat': ['gitlab-access-token'],
  'gitlab-pat-routable': ['gitlab-access-token'],
  'gitlab-ptt': ['gitlab-trigger-token'],
  'gitlab-rrt': ['gitlab-registration-token'],
  'gitlab-runner-authentication-token': ['gitlab-runner-token'],
  'gitlab-runner-authentication-token-routable': ['gitlab-runner-token'],
  'gitlab-scim-token': ['gitlab-scim-token'],
  'grafana-api-key': ['grafana-api-key'],
  'grafana-service-account-token': ['grafana-service-token'],
  'harness-api-key': ['harness-token'],
  'hashicorp-tf-api-token': ['terraform-token'],
  'heroku-api-key-v2': ['heroku-token'],
  'huggingface-access-token': ['hugging-face-token'],
  'huggingface-organization-api-token': ['hugging-face-organization-token'],
  'jfrog-api-key': ['jfrog-api-key'],
  'jfrog-identity-token': ['jfrog-reference-token'],
  jwt: ['generic-jwt'],
  'jwt-base64': ['generic-jwt'],
  'kubernetes-secret-yaml': ['generic-kubernetes-secret'],
  'launchdarkly-access-token': ['launchdarkly-access-token', 'launchdarkly-sdk-key'],
  'linear-api-key': ['linear-api-key'],
  'mailchimp-api-key': ['mailchimp-api-key'],
  'mailgun-private-api-token': ['mailgun-private-key'],
  'mailgun-signing-key': ['mailgun-api-key'],
  'microsoft-teams-webhook': ['teams-webhook'],
  'netlify-access-token': ['netlify-token'],
  'new-relic-insert-key': ['new-relic-insert-key'],
  'new-relic-user-api-key': ['new-relic-user-key'],
  'notion-api-token': ['notion-token'],
  'npm-access-token': ['npm-token'],
  'octopus-deploy-api-key': ['octopus-api-key'],
  'okta-access-token': ['okta-token'],
  'openai-api-key': ['openai-api-key', 'openai-project-key', 'openai-admin-key'],
  'openshift-user-token': ['openshift-token'],
  'perplexity-api-key': ['perplexity-api-key'],
  'plaid-api-token': ['plaid-access-token'],
  'planetscale-api-token': ['planetscale-service-token'],
  'planetscale-oauth-token': ['planetscale-oauth-token', 'planetscale-refresh-token'],
  'planetscale-password': ['planetscale-password'],
  'postman-api-token': ['postman-api-key'],
  'prefect-api-token': ['prefect-api-key'],
  'private-key': ['private-key'],
  'pulumi-api-token': ['pulumi-token'],
  'pypi-upload-token': ['pypi-token'],
  'rubygems-api-token': ['rubygems-api-key'],
  'sendgrid-api-token': ['sendgrid-api-key'],
  'sendinblue-api-token': ['brevo-api-key'],
  'sentry-org-token': ['sentry-organization-token'],
  'sentry-user-token': ['sentry-user-token'],
  'shippo-api-token': ['shippo-api-token'],
  'shopify-access-token': ['shopify-access-token'],
  'shopify-custom-access-token': ['shopify-custom-app-token'],
  'shopify-private-app-access-token': ['shopify-private-app-token'],
  'shopify-shared-secret': ['shopify-app-secret'],
  'slack-app-token': ['slack-app-token'],
  'slack-bot-token': ['slack-bot-token'],
  'slack-config-access-token': ['slack-rotating-token'],
  'slack-config-refresh-token': ['slack-refresh-token'],
  'slack-legacy-bot-token': ['slack-bot-token'],
  'slack-legacy-token': ['slack-session-token'],
  'slack-legacy-workspace-token': ['slack-workspace-token'],
  'slack-user-token': ['slack-user-token'],
  'slack-webhook-url': ['slack-webhook', 'slack-workflow-webhook'],
  'sonar-api-token': ['sonarqube-user-token', 'sonarqube-analysis-token'],
  'sourcegraph-access-token': ['sourcegraph-token'],
  'square-access-token': ['square-access-token', 'square-legacy-token'],
  'stripe-access-token': ['stripe-secret-key', 'stripe-restricted-key', 'stripe-test-key'],
  'telegram-bot-api-token': ['telegram-bot-token'],
  'twitch-api-token': ['twitch-client-secret', 'twitch-access-token'],
  'twitter-access-secret': ['twitter-secret'],
  'twitter-access-token': ['twitter-access-token'],
  'twitter-api-secret': ['twitter-secret'],
  'twitter-bearer-token': ['twitter-bearer-token'],
  'vault-batch-token': ['vault-batch-token'],
  'vault-service-token': ['vault-service-token'],
  'yandex-access-token': ['yandex-iam-token'],
  'yandex-api-key': ['yandex-api-key'],
}

const WITHOUT_COUNTERPART = new Set(
  `adafruit-api-key adobe-client-id adobe-client-secret airtable-api-key algolia-api-key alibaba-secret-key
  asana-client-id asana-client-secret authress-service-client-access-key beamer-api-token bitbucket-client-id
  bitbucket-client-secret bittrex-access-key bittrex-secret-key cisco-meraki-api-key clickhouse-cloud-api-secret-key
  cloudflare-api-key cloudflare-global-api-key cloudflare-origin-ca-key codecov-access-token cohere-api-token
  coinbase-access-token confluent-access-token contentful-delivery-api-token defined-networking-api-token
  discord-api-token discord-client-id droneci-access-token dropbox-api-token dropbox-long-lived-api-token
  duffel-api-token easypost-api-token easypost-test-api-token etsy-access-token fastly-api-token finicity-api-token
  finicity-client-secret finnhub-access-token flickr-access-token flutterwave-encryption-key flutterwave-public-key
  freemius-secret-key freshbooks-access-token gitlab-session-cookie gitter-access-token gocardless-api-token
  grafana-cloud-api-token hashicorp-tf-password heroku-api-key hubspot-api-key infracost-api-token intercom-api-key
  intra42-client-secret kraken-access-token kucoin-access-token kucoin-secret-key linear-client-secret
  linkedin-client-id linkedin-client-secret lob-api-key lob-pub-api-key looker-client-id looker-client-secret
  mailgun-pub-key mapbox-api-token mattermost-access-token maxmind-license-key messagebird-api-token
  messagebird-client-id new-relic-browser-api-token new-relic-user-api-id nuget-config-password nytimes-access-token
  pkcs12-file plaid-client-id plaid-secret-key privateai-api-token rapidapi-access-token readme-api-token
  scalingo-api-token sendbird-access-id sendbird-access-token sentry-access-token settlemint-application-access-token
  settlemint-personal-access-token settlemint-service-access-token sidekiq-secret sidekiq-sensitive-url snyk-api-token
  squarespace-access-token sumologic-access-id sumologic-access-token travisci-access-token twilio-api-key
  twitter-api-key typeform-api-token yandex-aws-access-token zendesk-secret-key`.split(/\s+/),
)

/** These find identifiers and public keys, which we do not report. */
const PUBLIC = /-id$|-pub(?:lic)?-|^(?:mapbox|twilio|new-relic-browser)-/

export function isDefaultRule(id: string): boolean {
  return id === GENERIC || WITHOUT_COUNTERPART.has(id) || Object.hasOwn(COUNTERPARTS, id)
}

/** Whether a rule of ours knows a secret by its name or position, and not by a format. */
export function isGuess(ourRule: string): boolean {
  return ourRule.startsWith('generic-') && ourRule !== 'generic-jwt' && ourRule !== 'generic-jwk'
}

/** Whether the default rule is about a finding of our rule. `before` is what precedes the value on its line. */
export function corresponds(defaultRule: string, ourRule: string, before: string): boolean {
  if (defaultRule === GENERIC) return isGuess(ourRule)
  if (!WITHOUT_COUNTERPART.has(defaultRule)) return COUNTERPARTS[defaultRule]?.includes(ourRule) === true
  // Most of these know a value only by the vendor's name before it, where we report a generic secret.
  const [vendor = ''] = defaultRule.split('-')
  return (
    isGuess(ourRule) &&
    !PUBLIC.test(defaultRule) &&
    before
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .includes(vendor)
  )
}

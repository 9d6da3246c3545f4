import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

const UUID = /[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}/
const INSIGHTS = /[\w-]{32}/
const PLANETSCALE = /[\w-]{32,64}/

/** Monitoring, hosted databases, artifact stores and scanners. */
export const OPERATIONS: readonly TokenFormat[] = [
  ...from(
    'https://github.com/newrelic/newrelic-cli/blob/15bab5c086/internal/utils/utils.go',
    ['new-relic-user-key', 'New Relic user key', 'high', 'NRAK-', /[A-Za-z0-9]{27}/],
    ['new-relic-admin-key', 'New Relic admin key', 'high', 'NRAA-', /[A-Za-z0-9]{27}/],
    [
      'new-relic-license-key',
      'New Relic license key',
      'high',
      'NRAL',
      /(?:)/,
      {lead: /(?:[a-z]{2}0\dxx|[A-Fa-f0-9]{6})[A-Fa-f0-9]{30}/},
    ],
  ),
  ...from(
    'https://github.com/newrelic/terraform-provider-newrelic/blob/6cec439d43/website/docs/guides/cloud_integrations_guide.html.markdown',
    ['new-relic-insert-key', 'New Relic Insights insert key', 'high', 'NRII-', INSIGHTS],
  ),
  ...from(
    'https://github.com/praetorian-inc/noseyparker/blob/2e6e7f36ce/crates/noseyparker/data/default/builtin/rules/newrelic.yml',
    ['new-relic-query-key', 'New Relic Insights query key', 'high', 'NRIQ-', INSIGHTS],
    ['new-relic-rest-key', 'New Relic REST API key', 'high', 'NRRA-', /[a-f0-9]{42}/],
  ),
  ...from('https://github.com/pixie-io/pixie/blob/44d42f1d6a/src/cloud/auth/apikey/api_key.go', [
    'pixie-api-key',
    'Pixie API key',
    'high',
    'px-api-',
    UUID,
  ]),
  ...from('https://github.com/pixie-io/pixie/blob/44d42f1d6a/src/cloud/vzmgr/deploymentkey/deployment_keys.go', [
    'pixie-deploy-key',
    'Pixie deploy key',
    'high',
    'px-dep-',
    UUID,
  ]),
  ...from('https://github.com/planetscale/docs/blob/4488562b08/docs/tutorials/connect-any-application.md', [
    'planetscale-password',
    'PlanetScale database password',
    'critical',
    'pscale_pw_',
    PLANETSCALE,
  ]),
  ...from('https://github.com/planetscale/cli/blob/1200007191/internal/config/config.go', [
    'planetscale-service-token',
    'PlanetScale service token',
    'critical',
    'pscale_tkn_',
    PLANETSCALE,
  ]),
  ...from(
    'https://planetscale.com/docs/api/reference/oauth/create-token',
    ['planetscale-refresh-token', 'PlanetScale OAuth refresh token', 'critical', 'pscale_oauth_refresh_', PLANETSCALE],
    ['planetscale-oauth-token', 'PlanetScale OAuth access token', 'critical', 'pscale_oauth_', PLANETSCALE],
  ),
  ...from('https://github.com/jfrog/jfrog-client-go/blob/0f2168d025/http/httpclient/client.go', [
    'jfrog-api-key',
    'JFrog Artifactory API key',
    'critical',
    'AKCp',
    /[A-Za-z0-9]{69,80}/,
  ]),
  ...from('https://docs.jfrog.com/user-management/docs/identity-tokens', [
    'jfrog-reference-token',
    'JFrog reference or identity token',
    'critical',
    'cmVmd',
    /[A-Za-z0-9]{59}/,
  ]),
  ...from(
    'https://github.com/DependencyTrack/dependency-track/blob/c157ee4802/apiserver/src/test/java/org/dependencytrack/resources/v1/TeamResourceTest.java',
    [
      'dependency-track-api-key',
      'Dependency-Track API key',
      'high',
      'odt_',
      /(?:[A-Za-z0-9]{5,8}_)?[A-Za-z0-9]{32,40}/,
    ],
  ),
  ...from('https://github.com/stackhawk/hawkscan-action/blob/753e26019f/__tests__/index.js', [
    'stackhawk-api-key',
    'StackHawk API key',
    'high',
    'hawk.',
    /[\w-]{20}\.[\w-]{20}/,
  ]),
  ...from('https://thingsboard.io/docs/reference/http-api/getting-connected/', [
    'thingsboard-device-token',
    'ThingsBoard device token in its URL',
    'medium',
    ['/telemetry', '/attributes'],
    /(?:)/,
    {lead: /api\/v1\/[A-Za-z0-9]{20}/},
  ]),
]

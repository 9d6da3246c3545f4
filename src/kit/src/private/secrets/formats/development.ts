import {CRC32_BASE62} from '../checksums.ts'
import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

const GITHUB = /[A-Za-z0-9]{36}/
const CHECKED = {checksum: CRC32_BASE62}
/** Newer tokens are longer, and end in a version, a length and a checksum. */
const GITLAB = /[\w-]{20,300}(?:\.[a-z0-9]{2}\.[a-z0-9]{9}|\.[a-z0-9]{9})?/
const BUILDKITE = /[\w-]{38,400}(?:\.[\w-]{8,400})?(?:\.[\w-]{8,400})?/
const CIRCLECI = /[A-Za-z0-9]{21,22}_[a-f0-9]{40}/
const ATLASSIAN = /[\w-]{100,300}(?:=[A-F0-9]{8})?/

export const DEVELOPMENT: readonly TokenFormat[] = [
  ...from(
    'https://github.com/github/docs/blob/01b12827d1/content/authentication/keeping-your-account-and-data-secure/about-authentication-to-github.md',
    ['github-personal-token', 'GitHub personal access token', 'critical', 'ghp_', GITHUB, CHECKED],
    ['github-fine-grained-token', 'GitHub fine-grained personal access token', 'critical', 'github_pat_', /\w{82}/],
    ['github-oauth-token', 'GitHub OAuth access token', 'critical', 'gho_', GITHUB, CHECKED],
    ['github-app-user-token', 'GitHub App user access token', 'critical', 'ghu_', GITHUB, CHECKED],
    [
      'github-installation-token',
      'GitHub App installation token',
      'high',
      'ghs_',
      /(?:[A-Za-z0-9]{36}|\d{1,12}_eyJ[\w-]{10,200}\.[\w-]{10,2000}\.[\w-]{40,700})/,
    ],
    ['github-refresh-token', 'GitHub App refresh token', 'critical', 'ghr_', /[A-Za-z0-9]{36,251}/],
  ),
  ...from(
    'https://github.com/gitlabhq/gitlabhq/blob/017a6c129d/doc/security/tokens/_index.md',
    ['gitlab-access-token', 'GitLab personal, project or group access token', 'critical', 'glpat-', GITLAB],
    ['gitlab-oauth-secret', 'GitLab OAuth application secret', 'high', 'gloas-', GITLAB],
    ['gitlab-deploy-token', 'GitLab deploy token', 'high', 'gldt-', GITLAB],
    ['gitlab-runner-token', 'GitLab runner token', 'high', ['glrt-', 'glrtr-'], GITLAB],
    ['gitlab-job-token', 'GitLab CI job token', 'high', 'glcbt-', GITLAB],
    ['gitlab-trigger-token', 'GitLab pipeline trigger token', 'high', 'glptt-', GITLAB],
    ['gitlab-feed-token', 'GitLab feed token', 'medium', 'glft-', GITLAB],
    ['gitlab-mail-token', 'GitLab incoming mail token', 'medium', 'glimt-', GITLAB],
    ['gitlab-agent-token', 'GitLab agent for Kubernetes token', 'high', 'glagent-', GITLAB],
    ['gitlab-workspace-token', 'GitLab workspace token', 'high', 'glwt-', GITLAB],
    ['gitlab-scim-token', 'GitLab SCIM token', 'high', 'glsoat-', GITLAB],
    ['gitlab-feature-flags-token', 'GitLab feature flags client token', 'medium', 'glffct-', GITLAB],
  ),
  ...from(
    'https://community.atlassian.com/forums/Bitbucket-questions/Can-we-confirm-BitBucket-s-token-prefixes/qaq-p/3093481',
    ['atlassian-api-token', 'Atlassian API token', 'critical', 'ATATT3', ATLASSIAN],
    ['bitbucket-access-token', 'Bitbucket access token', 'critical', 'ATCTT3', ATLASSIAN],
    ['bitbucket-app-password', 'Bitbucket app password', 'critical', 'ATBB', /[A-Za-z0-9]{28,36}/],
  ),
  ...from('https://github.com/npm/redact/blob/811655afc1/lib/matchers.js', [
    'npm-token',
    'npm access token',
    'critical',
    'npm_',
    /[A-Za-z0-9]{36}/,
    CHECKED,
  ]),
  ...from('https://github.com/pypi/warehouse/blob/74dd26a6e8/docs/user/api/secrets.md', [
    'pypi-token',
    'PyPI API token',
    'critical',
    'pypi-',
    /[\w-]{85,2000}/,
  ]),
  ...from('https://github.com/rubygems/rubygems.org/blob/066aae5501/app/controllers/concerns/api_keyable.rb', [
    'rubygems-api-key',
    'RubyGems API key',
    'critical',
    'rubygems_',
    /[a-f0-9]{48}/,
  ]),
  ...from('https://github.com/rust-lang/crates.io/blob/04fe1d28b7/src/util/token.rs', [
    'crates-io-token',
    'crates.io API token',
    'critical',
    'cio',
    /[A-Za-z0-9]{32}/,
  ]),
  ...from('https://github.com/rust-lang/crates.io/blob/1ad13a61e7/crates/crates_io_trustpub/src/access_token.rs', [
    'crates-io-publishing-token',
    'crates.io trusted publishing token',
    'high',
    'cio_tp_',
    /[A-Za-z0-9]{32}/,
  ]),
  ...from('https://github.com/google/osv-scalibr/blob/0c8a50c9b0/veles/secrets/dockerhubpat/detector.go', [
    'docker-personal-token',
    'Docker Hub personal access token',
    'critical',
    'dckr_pat_',
    /[\w-]{27}/,
  ]),
  ...from(
    'https://github.com/buildkite/docs/blob/0c202efb99/pages/platform/security/tokens.md',
    ['buildkite-api-token', 'Buildkite API access token', 'critical', 'bkua_', BUILDKITE],
    ['buildkite-agent-token', 'Buildkite agent token', 'critical', ['bkct_', 'bkar_'], BUILDKITE],
    ['buildkite-session-token', 'Buildkite agent session token', 'high', 'bkaa_', BUILDKITE],
    ['buildkite-job-token', 'Buildkite job token', 'high', 'bkaj_', BUILDKITE],
    ['buildkite-registry-token', 'Buildkite package registry token', 'high', 'bkpt_', BUILDKITE],
    ['buildkite-portal-token', 'Buildkite portal token or secret', 'high', ['bkpat_', 'bkps_'], BUILDKITE],
  ),
  ...from(
    'https://circleci.com/changelog/new-format-for-api-access-tokens',
    ['circleci-personal-token', 'CircleCI personal API token', 'critical', 'CCIPAT_', CIRCLECI],
    ['circleci-project-token', 'CircleCI project API token', 'high', 'CCIPRJ_', CIRCLECI],
  ),
  ...from(
    'https://github.com/SonarSource/sonarqube/blob/0884250ed4/server/sonar-webserver-auth/src/main/java/org/sonar/server/usertoken/TokenGeneratorImpl.java',
    ['sonarqube-user-token', 'SonarQube user token', 'high', 'squ_', /[a-f0-9]{40}/],
    ['sonarqube-analysis-token', 'SonarQube analysis token', 'high', ['sqa_', 'sqp_'], /[a-f0-9]{40}/],
  ),
  ...from(
    'https://github.com/sourcegraph/sourcegraph-public-snapshot/blob/0c504c8e55/internal/accesstoken/personal_access_token.go',
    ['sourcegraph-token', 'Sourcegraph access token', 'high', 'sgp_', /(?:[a-f0-9]{16}_|local_)?[a-f0-9]{40}/],
  ),
  ...from(
    'https://github.com/google/osv-scalibr/blob/34f9306960/veles/secrets/postmanapikey/detector.go',
    ['postman-api-key', 'Postman API key', 'high', 'PMAK-', /[a-f0-9]{24}-[a-f0-9]{34}/],
    ['postman-collection-key', 'Postman collection access key', 'medium', 'PMAT-', /[A-Z0-9]{26}/],
  ),
  ...from(
    'https://docs.gitguardian.com/secrets-detection/secrets-detection-engine/detectors/specifics/linear_api_key',
    ['linear-api-key', 'Linear API key', 'high', 'lin_api_', /[A-Za-z0-9]{40}/],
    ['linear-oauth-token', 'Linear OAuth token', 'high', 'lin_oauth_', /[a-f0-9]{64}/],
  ),
  ...from('https://github.com/triggerdotdev/trigger.dev/blob/0526676640/apps/webapp/app/utils/apiKeys.ts', [
    'trigger-dev-secret-key',
    'Trigger.dev secret key',
    'high',
    ['tr_dev_', 'tr_stg_', 'tr_prod_', 'tr_preview_'],
    /(?:sk_)?[A-Za-z0-9]{20,24}/,
  ]),
  ...from('https://github.com/gitlabhq/gitlabhq/blob/083e065605/app/models/concerns/runners_token_prefixable.rb', [
    'gitlab-registration-token',
    'GitLab runner registration token',
    'high',
    'GR1348941',
    /[\w-]{20}/,
  ]),
]

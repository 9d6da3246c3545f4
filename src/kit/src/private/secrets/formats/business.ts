import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

const SQUARE_TOKEN = /[\w-]{59,60}/
const SQUARE_SECRET = /[\w-]{43}/
const FIGMA = /[\w-]{36,60}/

export const BUSINESS: readonly TokenFormat[] = [
  ...from(
    'https://github.com/square/connect-api-specification/blob/5733f6624e/api.json',
    ['square-access-token', 'Square access token', 'critical', ['EAAA', 'EAAl'], SQUARE_TOKEN],
    ['square-refresh-token', 'Square OAuth refresh token', 'critical', 'EQAA', SQUARE_TOKEN],
    ['square-application-secret', 'Square application secret', 'critical', 'sq0csp-', SQUARE_SECRET],
  ),
  ...from('https://github.com/square/connect-api-examples/blob/8af359dbdf/connect-examples/v2/php_payment/.env', [
    'square-sandbox-secret',
    'Square sandbox application secret',
    'medium',
    'sandbox-sq0csb-',
    SQUARE_SECRET,
  ]),
  ...from(
    'https://github.com/praetorian-inc/noseyparker/blob/2e6e7f36ce/crates/noseyparker/data/default/builtin/rules/square.yml',
    ['square-legacy-token', 'Square access token of the older format', 'critical', 'sq0atp-', /[\w-]{22}/],
  ),
  ...from('https://github.com/forcedotcom/sfdx-core/blob/cd4bdcb92f/src/util/sfdc.ts', [
    'salesforce-access-token',
    'Salesforce access token or session ID',
    'high',
    '00D',
    /[A-Za-z0-9]{12,15}![\w.]{60,200}/,
  ]),
  ...from('https://github.com/forcedotcom/sfdx-core/blob/cd4bdcb92f/test/unit/org/authInfo.test.ts', [
    'salesforce-refresh-token',
    'Salesforce refresh token',
    'critical',
    '5Aep',
    /[\w.]{60,120}={0,2}/,
  ]),
  ...from('https://github.com/figma/code-connect/blob/7689176865/cli/src/connect/__test__/e2e/test_wizard_e2e.ts', [
    'figma-personal-token',
    'Figma personal access token',
    'high',
    'figd_',
    FIGMA,
  ]),
  ...from('https://github.com/southleft/figma-console-mcp/blob/e4d5605e61/src/core/figma-api.ts', [
    'figma-oauth-token',
    'Figma OAuth token',
    'high',
    'figu_',
    FIGMA,
  ]),
  ...from('https://dropboxforum.com/discussions/101000014/access-token/544001/replies/544017', [
    'dropbox-access-token',
    'Dropbox short-lived access token',
    'high',
    'sl.',
    /(?:u\.)?[\w-]{120,2000}/,
  ]),
]

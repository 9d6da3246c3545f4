import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

export const DATA: readonly TokenFormat[] = [
  ...from(
    'https://github.com/datastax/astra-cli/blob/0fd64f12f5/src/main/java/com/dtsx/astra/cli/core/models/AstraToken.java',
    ['astra-db-token', 'Astra DB application token', 'critical', 'AstraCS:', /[A-Za-z0-9]{24}:[a-f0-9]{64}/],
  ),
  ...from('https://github.com/cloudinary/cloudinary_npm/blob/f75fb556ed/test/unit/config.spec.js', [
    'cloudinary-url',
    'Cloudinary API key and secret',
    'high',
    'cloudinary://',
    /\d{15}:[\w-]{27}/,
  ]),
  ...from('https://docs.confluent.io/cloud/current/client-apps/api-keys.html', [
    'confluent-api-secret',
    'Confluent Cloud API secret',
    'critical',
    'cflt',
    /[A-Za-z0-9+/]{60}/,
  ]),
  ...from('https://github.com/get-convex/convex-js/blob/8e20ab9e02/src/cli/deploymentTokenDelete.ts', [
    'convex-deploy-key',
    'Convex deploy key',
    'critical',
    '|ey',
    /[A-Za-z0-9+/]{30,400}={0,2}/,
    {lead: /(?:prod|dev|preview|project):[a-z0-9:-]{5,80}/},
  ]),
  ...from('https://github.com/influxdata/influxdb/blob/d7834110b3/influxdb3_catalog/src/catalog.rs', [
    'influxdb-token',
    'InfluxDB 3 token',
    'critical',
    'apiv3_',
    /[\w-]{86}/,
  ]),
  ...from('https://github.com/metabase/metabase/blob/2550abbbc1/src/metabase/models/api_key.clj', [
    'metabase-api-key',
    'Metabase API key',
    'high',
    'mb_',
    /[A-Za-z0-9+/]{43}=/,
  ]),
  ...from('https://github.com/neondatabase/website/blob/0047f217a5/content/changelog/2025-01-31.md', [
    'neon-api-key',
    'Neon API key',
    'critical',
    'napi_',
    /[A-Za-z0-9]{40,100}/,
  ]),
  ...from('https://github.com/pinecone-io/cli/blob/d71486e317/internal/pkg/cli/command/config/set.go', [
    'pinecone-api-key',
    'Pinecone API key',
    'high',
    'pcsk_',
    /\w{40,100}/,
  ]),
  ...from('https://github.com/PrefectHQ/prefect/blob/ce79dd3d6c/docs/v3/how-to-guides/cloud/troubleshoot-cloud.mdx', [
    'prefect-api-key',
    'Prefect Cloud API key',
    'high',
    ['pnu_', 'pnb_'],
    /[A-Za-z0-9]{36}/,
  ]),
  ...from('https://github.com/tigrisdata/tigris-os-docs/blob/63c94bcb86/docs/agents/agent-cognee.mdx', [
    'tigris-secret-key',
    'Tigris secret access key',
    'critical',
    'tsec_',
    /[\w+-]{40,100}/,
  ]),
  ...from('https://github.com/xataio/client-ts/blob/d153fb6e79/packages/cli/src/commands/init/index.ts', [
    'xata-api-key',
    'Xata API key',
    'critical',
    'xau_',
    /[A-Za-z0-9]{30,40}/,
  ]),
]

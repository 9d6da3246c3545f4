import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

const HEADSCALE = /[\w-]{12}-[\w-]{64}/

export const HOSTING: readonly TokenFormat[] = [
  ...from('https://github.com/aliyun/aliyun-cli/blob/eadd68d9a1/openapi/cli_dry_run_test.go', [
    'alibaba-access-key-id',
    'Alibaba Cloud AccessKey ID',
    'medium',
    'LTAI',
    /[A-Za-z0-9]{12,22}/,
  ]),
  ...from('https://github.com/denoland/docs/blob/eb8f78e90d/subhosting/api/authentication.md', [
    'deno-deploy-token',
    'Deno Deploy organization token',
    'critical',
    'ddo_',
    /[A-Za-z0-9]{36}/,
  ]),
  ...from('https://github.com/juanfont/headscale/blob/f20f1f1278/hscontrol/db/api_key.go', [
    'headscale-api-key',
    'Headscale API key',
    'critical',
    'hskey-api-',
    HEADSCALE,
  ]),
  ...from('https://github.com/juanfont/headscale/blob/f20f1f1278/hscontrol/db/preauth_keys.go', [
    'headscale-auth-key',
    'Headscale pre-auth key',
    'critical',
    'hskey-auth-',
    HEADSCALE,
  ]),
  ...from('https://github.com/k3s-io/docs/blob/0163069713/docs/cli/token.md', [
    'k3s-token',
    'K3s cluster token',
    'critical',
    'K10',
    /[a-f0-9]{64}::[a-z0-9]{4,6}[:.][A-Za-z0-9]{8,128}/,
  ]),
  ...from('https://github.com/netbirdio/netbird/blob/008f748ae5/management/server/types/personal_access_token.go', [
    'netbird-token',
    'NetBird personal access token',
    'critical',
    'nbp_',
    /[A-Za-z0-9]{36}/,
  ]),
  ...from('https://github.com/openshift/oauth-server/blob/f892602b82/pkg/osinserver/registrystorage/storage.go', [
    'openshift-token',
    'OpenShift OAuth token',
    'high',
    'sha256~',
    /[\w-]{43}/,
  ]),
  ...from('https://github.com/portainer/portainer/blob/08fb76dc38/api/apikey/service.go', [
    'portainer-token',
    'Portainer access token',
    'critical',
    'ptr_',
    /[A-Za-z0-9+/]{43}=/,
  ]),
  ...from('https://github.com/bpg/terraform-provider-proxmox/blob/d6bd1ffe00/README.md', [
    'proxmox-api-token',
    'Proxmox VE API token',
    'critical',
    ['@pve!', '@pam!'],
    /[\w.-]{2,64}=[a-f0-9-]{36}/,
    {lead: /[\w.-]{1,64}/},
  ]),
  ...from('https://github.com/pterodactyl/panel/blob/706db62c64/app/Models/ApiKey.php', [
    'pterodactyl-api-key',
    'Pterodactyl API key',
    'high',
    ['ptla_', 'ptlc_'],
    /[A-Za-z0-9]{43}/,
  ]),
  ...from('https://github.com/render-oss/cli/blob/85c8c2c03e/cmd/logout_test.go', [
    'render-api-key',
    'Render API key',
    'critical',
    'rnd_',
    /[A-Za-z0-9]{24,48}/,
  ]),
  ...from('https://github.com/TencentCloud/tencentcloud-cli/blob/6e53beb521/README.md', [
    'tencent-secret-id',
    'Tencent Cloud SecretId',
    'medium',
    'AKID',
    /[A-Za-z0-9]{30,34}/,
  ]),
  ...from('https://github.com/UpCloudLtd/upcloud-go-api/blob/f64673e836/upcloud/client/client.go', [
    'upcloud-token',
    'UpCloud API token',
    'critical',
    'ucat_',
    /[A-Za-z0-9]{24,48}/,
  ]),
]

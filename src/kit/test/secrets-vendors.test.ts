import {expect} from 'chai'
import {fakeSecret, randomText} from '../../../test/support/fake-secrets.ts'
import {TOKEN_FORMATS} from '../src/private/secrets/formats/index.ts'
import {NAMED_FORMATS} from '../src/private/secrets/formats/named.ts'
import {found, rulesIn} from './secrets-support.ts'

const hex = (length: number, seed = 0) => randomText(new RegExp(`[a-f0-9]{${length}}`), seed)
const uuid = (seed: number) => [8, 4, 4, 4, 12].map((length, part) => hex(length, seed * 5 + part)).join('-')
const signature = randomText(/[\w-]{42}[A-Z]/)

describe('vendor formats', () => {
  it('are found with nothing around them, at either end of a text', () => {
    for (const {id} of [...TOKEN_FORMATS, ...NAMED_FORMATS.filter(({standsAlone}) => standsAlone)]) {
      const token = fakeSecret(id)
      for (const before of ['', ' ', '\\n']) expect(found(before + token), id).to.deep.equal([[id, token]])
    }
  })

  it('have a Discord token made of an ID, a time and a signature', () => {
    for (const id of [randomText(/[2-9]\d{17}/), randomText(/1\d{18}/)]) {
      const token = `${Buffer.from(id).toString('base64url')}.${randomText(/G[\w-]{5}\.[\w-]{38}/)}`
      expect(found(`client.run("${token}")`)).to.deep.equal([['discord-bot-token', token]])
    }
  })

  const query = `api-version=2016-06-01&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=${signature}`
  const workflow = `https://prod-1.westus.logic.azure.com:443/workflows/${hex(32)}/triggers/manual/paths/invoke?`
  for (const [rule, text] of [
    [
      'teams-webhook',
      `https://a.webhook.office.com/webhookb2/${uuid(1)}@${uuid(2)}/IncomingWebhook/${hex(32)}/${uuid(3)}/V2${signature}`,
    ],
    ['teams-workflow-webhook', workflow + query],
    ['teams-workflow-webhook', workflow + query.replaceAll('&', '&amp;')],
    ['discord-webhook', `https://canary.discord.com/api/v10/webhooks/${randomText(/\d{19}\/[\w-]{68}/)}`],
    ['planetscale-password', `mysql://app:pscale_pw_${signature}@aws.connect.psdb.cloud/app`],
    ['salesforce-refresh-token', `force://PlatformCLI::${fakeSecret('salesforce-refresh-token')}@a.my.salesforce.com`],
    ['mailgun-private-key', `curl --user 'api:key-${hex(32)}' https://api.mailgun.net/v3/domains`],
    ['facebook-app-secret', `Koala::Facebook::OAuth.new(app_id, "${hex(32)}")`],
    ['okta-token', `Authorization: SSWS ${fakeSecret('okta-token')}`],
    ['vault-unseal-key', `Unseal Key 2: ${fakeSecret('vault-unseal-key')}`],
  ]) {
    it(`${rule} is found as it is written in use`, () => expect(rulesIn(text)).to.deep.equal([rule]))
  }

  it('pass over digests, public values and code of a like shape', () => {
    for (const text of [
      `restore cache-key-${hex(32)}`,
      `validate("pubkey-${hex(32)}")`,
      `assets/fc-${hex(32)}.js`,
      `<string name="facebook_client_token">${hex(32)}</string>`,
      `TWITCH_CLIENT_ID=${randomText(/[a-z0-9]{30}/)}`,
      'NetworkSecurityConfiguration.Policy.isCleartextTrafficPermittedFor',
    ]) {
      expect(
        rulesIn(text).filter((rule) => !rule.startsWith('generic-')),
        text,
      ).to.deep.equal([])
    }
  })
})

import {expect} from 'chai'
import {fakeSecret} from '../../../test/support/fake-secrets.ts'
import {NAMED_FORMATS} from '../src/private/secrets/formats/named.ts'
import {found, rulesIn, severityIn} from './secrets-support.ts'

const RULE = 'twilio-auth-token'
const token = fakeSecret(RULE)
const filled = (text: string) => text.replace('@@', token)

describe('formats that are known by the name of their vendor', () => {
  for (const text of [
    'TWILIO_AUTH_TOKEN=@@',
    'TWILIOAUTHTOKEN=@@',
    'TOKEN_FOR_TWILIO: @@',
    'TWILIO_API="@@"',
    'const myTwilioSecret: string = `@@`',
    'twilio.auth.token=@@',
    'send --twilio-token @@',
    'os.getenv("TWILIO_TOKEN", "@@")',
    "process.env.TWILIO_TOKEN || '@@'",
    '<add key="TwilioToken" value="@@" />',
    '- name: TWILIO_TOKEN\n  value: @@',
    'variable "twilio_token" {\n  type = string\n  default = "@@"\n}',
    '{"log": "start\\nTWILIO_TOKEN=@@\\n"}',
    'X-Twilio-Token: @@',
    'twilio:\n  sid: main\n  auth_token: @@',
    '[twilio]\r\nsid = main\r\ntoken = @@\r\n',
    '"twilio": {"authToken": "@@"}',
    'Twilio.init(sid, "@@");',
    "require('twilio')(sid, '@@')",
    "Twilio::REST::Client.new(\n  sid,\n  '@@'\n)",
    'twilio.Client(api_key="@@")',
    'https://api.twilio.com/v1/calls?api_key=@@&page=2',
    'curl https://api.twilio.com/v1 \\\n  -H "Authorization: Bearer @@"',
    'curl -u "$SID:@@" \\\n  https://api.twilio.com/v1',
  ]) {
    it(`finds ${JSON.stringify(text)}`, () => {
      expect(found(filled(text))).to.deep.equal([[RULE, token]])
      expect(severityIn(filled(text))).to.deep.equal(['critical'])
    })
  }

  for (const text of [
    'TWILIO_ACCOUNT_ID=@@',
    'TWILIO_TOKEN_HASH=@@',
    'TWILIO_SID=main\nOTHER_TOKEN=@@',
    'twilio:\n  sid: main\nother:\n  token: @@',
    '[twilio]\nsid = main\n[other]\ntoken = @@',
    '# twilio\n\ntoken = "@@"',
    'twilio.fetchMessage("@@")',
    'send(twilioToken, "@@")',
    'https://github.com/twilio/cli/commit/@@',
    'TWILIO_TOKEN=@@0',
  ]) {
    it(`passes over ${JSON.stringify(text)}`, () => expect(rulesIn(filled(text))).not.to.include(RULE))
  }

  it('reports a value under the bare name one level lower', () => {
    expect(severityIn(filled('twilio: "@@"'))).to.deep.equal(['high'])
  })

  it("lowers a trial server's key in a manual, and only there", () => {
    const text = `Unseal Key 1: ${fakeSecret('vault-unseal-key')}`
    expect(severityIn(text, 'README.md')).to.deep.equal(['medium'])
    expect(severityIn(text, 'init.log')).to.deep.equal(['critical'])
  })

  it('finds each format under each of its names and labels', () => {
    for (const {id, names, labels = [], noun = 'secret'} of NAMED_FORMATS) {
      const secret = fakeSecret(id)
      for (const name of [...names.map((name) => `${name}_${noun}`), ...labels]) {
        for (const spelling of [name.toUpperCase(), name.replace(/_(.)/g, (_, next: string) => next.toUpperCase())]) {
          expect(found(`${spelling} = "${secret}"`), spelling).to.deep.equal([[id, secret]])
        }
      }
    }
  })
})

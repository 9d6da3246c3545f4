import {expect} from 'chai'
import {fakeSecret, fakeSecretLine, randomText} from '../../../test/support/fake-secrets.ts'
import {TOKEN_FORMATS} from '../src/private/secrets/formats/index.ts'
import {SECRET_RULES} from '../src/private/secrets/rules.ts'
import {found, severityIn} from './secrets-support.ts'

describe('secret rules', () => {
  it('have distinct ids', () => {
    expect(new Set(SECRET_RULES.map(({id}) => id)).size).to.equal(SECRET_RULES.length)
  })

  it('report a token with a wrong checksum at a lower level', () => {
    const token = fakeSecret('github-personal-token')
    expect(severityIn(token.slice(0, -6) + randomText(/[a-z]{6}/))).to.deep.equal(['high'])
    expect(severityIn(token)).to.deep.equal(['critical'])
  })

  it('find a token behind an escape, a colour code or a wide character', () => {
    const token = fakeSecret('github-personal-token')
    for (const before of ['\\n', '%3D', '\\u003d', '\x1b[32m', '密钥', '🔑', '\u0141']) {
      expect(found(`${before}${token}`), before).to.deep.equal([['github-personal-token', token]])
    }
  })

  it("find the unnamed secret after an AWS key ID, as in the console's CSV file", () => {
    const [id, secret] = [fakeSecret('aws-access-key-id'), fakeSecret('aws-secret-access-key')]
    expect(found(`Access key ID,Secret access key\r\n${id},${secret}\r\n`)).to.deep.equal([
      ['aws-access-key-id', id],
      ['aws-secret-access-key', secret],
    ])
    expect(found(`${id} in commit ${randomText(/[a-f0-9]{40}/)}`)).to.have.length(1)
  })

  for (const {id, severity} of SECRET_RULES) {
    it(`${id} finds exactly its value, plain and in base64`, () => {
      for (let seed = 0; seed < 8; seed++) {
        const line = ' '.repeat(seed) + fakeSecretLine(id, seed)
        expect(found(line)).to.deep.equal([[id, fakeSecret(id, seed)]])
        const isTestMode = /_test[_-]/i.test(line)
        expect(severityIn(line)).to.deep.equal([isTestMode ? 'medium' : severity])
        const encoded = Buffer.from(line).toString('base64')
        expect(found(`data: ${encoded}\n`)).to.deep.equal([[id, encoded]])
      }
    })
  }

  for (const {id, markers} of TOKEN_FORMATS) {
    it(`${id} passes over a stand-in, a stump and the middle of a word`, () => {
      const token = fakeSecret(id)
      const marker = markers.find((text) => token.includes(text))!
      const standIn = token
        .split(marker)
        .map((part) => part.replace(/[a-z]/g, 'a').replace(/[A-Z]/g, 'A').replace(/\d/g, '2'))
      const stump = token.slice(Math.max(0, token.indexOf(marker) - 8), token.indexOf(marker) + marker.length + 1)
      for (const text of [standIn.join(marker), stump, `${'x'.repeat(300)}${token}`]) {
        expect(
          found(text).map(([rule]) => rule),
          text,
        ).not.to.include(id)
      }
    })
  }
})

import {createHash} from 'node:crypto'
import {PLACEHOLDER_PATTERN} from '@terminal221b/contracts'
import {expect} from 'chai'
import fc from 'fast-check'
import {assertHeldBack, databaseYml, keyLines, password} from '../../../test/redaction/support.ts'
import {fakeSecret, randomText} from '../../../test/support/fake-secrets.ts'
import {Redactor} from '../src/private/outbound/redactor.ts'

const redactor = (key = 'install') => new Redactor(() => Buffer.from(key), {})

describe('placeholders', () => {
  it('differ between installs', () => {
    const token = fakeSecret('github-personal-token')
    expect(redactor('one').redact(token, '').text).not.to.equal(redactor('two').redact(token, '').text)
  })

  it('keep line numbers, and turn back into the exact text given only the file', () => {
    const secret = fc.tuple(fc.constantFrom('github-personal-token', 'aws-access-key-id', 'private-key'), fc.nat(50))
    const piece = fc.oneof(
      fc.string({unit: 'grapheme'}),
      secret.map(([rule, seed]) => fakeSecret(rule, seed)),
    )
    const roundTrip = fc.property(fc.array(piece), fc.constantFrom('\n', '\r\n'), (pieces, ending) => {
      const original = pieces.join('\n').replaceAll('\n', ending)
      const {text} = redactor().redact(original, 'a.txt')
      expect(text.split('\n')).to.have.length(original.split('\n').length)
      expect(text).not.to.match(/ghp_\w{36}|PRIVATE KEY/)
      expect(redactor().redact(text, 'a.txt').text).to.equal(text)
      const secrets = redactor().secretsIn(original, 'a.txt')
      expect(text.replace(PLACEHOLDER_PATTERN, (placeholder) => secrets.get(placeholder)!)).to.equal(original)
    })
    fc.assert(roundTrip, {seed: 221, numRuns: 60})
  })
})

describe('a known value', () => {
  function knowing(value: string, path = 'config/database.yml') {
    const known = redactor()
    known.alsoFind((text) =>
      text.includes('adapter') ? [{rule: 'own', start: text.indexOf(': ', 30) + 2, end: text.indexOf('\n  pool')}] : [],
    )
    known.learn(databaseYml(value), path)
    return (text: string) => known.redact(text, '').text.replace(PLACEHOLDER_PATTERN, '#')
  }

  it('is held back in any part of eight characters', () => {
    const shapes = [/[A-Za-z0-9]{12}/, /[a-f0-9]{32}/, /[A-Za-z0-9_-]{40}/, /[a-z0-9]{16}/, /[!-~]{20}/]
    const part = fc.property(
      fc.constantFrom(...shapes),
      fc.nat(9999),
      fc.nat(32),
      fc.nat(8),
      (shape, seed, from, more) => {
        const value = randomText(shape, seed)
        const start = from % (value.length - 7)
        assertHeldBack([value], knowing(value)(`got ${value.slice(start, start + 8 + more)}\n`), value)
      },
    )
    fc.assert(part, {seed: 221, numRuns: 300})
  })

  it('is held back however it is escaped', () => {
    const value = `${password(1).slice(0, 5)}"&/é${password(2).slice(0, 5)}`
    const forms = [
      JSON.stringify(value).slice(1, -1),
      JSON.stringify(value).slice(1, -1).replace('&', '\\u0026').replace('/', '\\/').replace('é', '\\u00e9'),
      encodeURIComponent(value),
      value.replace('&', '&amp;').replace('"', '&#34;'),
      `${value.slice(0, 4)}\x1b[01;31m\x1b[K${value.slice(4, 9)}\x1b[m${value.slice(9)}`,
    ]
    for (const form of forms) expect(knowing(value)(`<${form}>`)).to.equal('<#>')
    expect(knowing(value)(`${value.slice(0, 7)}\r\n  ${value.slice(7)}`)).to.equal('#\r\n  #')
  })

  it('that is a word is held back only under its name or alone on a line', () => {
    const redact = knowing('postgres')
    expect(redact('  password: postgres\n')).to.equal('  password: #\n')
    expect(redact('a\npostgres\n')).to.equal('a\n#\n')
    for (const code of ['import postgres\n', 'image: postgres:16\n', 'postgresql\n'])
      expect(redact(code)).to.equal(code)
  })

  it('leaves the words in it, a vendor prefix and its armour to ordinary text', () => {
    for (const [value, text] of [
      [['production', '2031!'].join(''), 'if (production) deploy()'],
      [`AccessToken.${randomText(/[a-z0-9]{30}/)}`, 'session.AccessToken = token'],
      [fakeSecret('slack-webhook'), 'See https://hooks.slack.com/services/ for more.'],
      [fakeSecret('private-key'), '-----BEGIN CERTIFICATE-----\n-----END PRIVATE STUFF-----'],
    ])
      expect(knowing(value)(text)).to.equal(text)
  })

  it('is not learnt from a list of names, or from the name of a variable', () => {
    const known = redactor()
    known.learn("unset($values, 'password', 'confirmation');\n", 'User.php')
    known.learn('MYSQL_PORT_3306_TCP_ADDR=mysql\n', 'mysql.env')
    const code = 'Ask for confirmation of $MYSQL_PORT_3306_TCP_ADDR.\n'
    expect(known.redact(code, 'notes.md').text).to.equal(code)
  })

  it('is one of any number', () => {
    const [known, values] = [
      redactor(),
      Array.from({length: 3000}, (_, seed) => createHash('sha224').update(`${seed}`).digest('base64url')),
    ]
    for (const value of values) known.remember(value, 'own')
    expect(known.redact(values.join(' '), '').redactions).to.have.length(values.length)
  })
})

describe("a private key's lines without its BEGIN line", () => {
  const [, ...lines] = keyLines(3)

  it('are held back behind any margin', () => {
    for (const margin of ['', '    ', '+    ', '-', 'deploy/values.yaml-12-    ', '    12\t']) {
      for (const shown of [lines, lines.slice(1, 3), lines.slice(-2)]) {
        const {text} = redactor().redact(shown.map((line) => `${margin}${line}\n`).join(''), '')
        assertHeldBack(
          lines.slice(0, -1).filter((line) => line.length >= 8),
          text,
          margin,
        )
      }
    }
  })

  it("are told from a certificate's by the armour", () => {
    const certificate = keyLines(3).join('\n').replaceAll('PRIVATE KEY', 'CERTIFICATE')
    for (const text of [certificate, certificate.slice(certificate.indexOf('\n'))])
      expect(redactor().redact(text, '').text).to.equal(text)
  })
})

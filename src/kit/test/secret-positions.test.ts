import {generateKeyPairSync} from 'node:crypto'
import {readFileSync} from 'node:fs'
import {expect} from 'chai'
import {randomText} from '../../../test/support/fake-secrets.ts'
import {findSecretsToRedact} from '../src/private/secrets/find-secrets.ts'
import {POSITION_RULES} from '../src/private/secrets/positions/rules.ts'
import {found, rulesIn, severityIn} from './secrets-support.ts'

const table = (name: string) => readFileSync(new URL(name, import.meta.url), 'utf8')
const FORMS = table('secret-positions.txt')
  .split(/^== /m)
  .slice(1)
  .flatMap((section) => {
    const [path, ...forms] = section.split('\n').filter(Boolean)
    return forms.map((form) => ({path, form}))
  })
const BY_POSITION = POSITION_RULES.map(({id}) => id)
/** Nothing in these files says what they are. */
const KNOWN_BY_PATH = /netrc|pass|userlist|exports/

const many = (shape: RegExp, count: number) => Array.from({length: count}, (_, seed) => randomText(shape, seed))
const STRONG = [
  ...many(/[A-Z][a-z][0-9][A-Za-z0-9]{9}/, 3),
  ...many(/[A-Za-z0-9]{32}/, 2),
  ...many(/[a-f0-9]{32}/, 2),
  ...many(/[A-Za-z0-9+/]{43}=/, 2),
  ...[...'!#$%&()*+,-./:;<=>?@[]^_{|~'].map((mark) =>
    randomText(/[A-Z][0-9][a-z]{2}[0-9]_[0-9][A-Z][0-9][a-z][A-Z]{2}[0-9]/, mark).replace('_', () => mark),
  ),
]
const CHOSEN = [
  /Winter20[1-3][0-9]!/,
  /Tr0ub4dor&[2-9]/,
  /hunter[2-9]{2}/,
  /Bl4ck_Cat#[2-9]{2}/,
  /Acme@20[1-3][0-9]/,
].map((shape) => randomText(shape))
const STAND_INS = [
  '$DB_PASS',
  '${DB_PASSWORD}',
  '{{ db_password }}',
  '<password>',
  '%s',
  'password',
  'changeme',
  'YOUR_PASSWORD',
  '********',
  'xxxxxxxx',
  'mypassword1',
]

const masked = (text: string) => findSecretsToRedact(text).map(({start, end}) => text.slice(start, end))
const byPosition = (text: string, path: string) => rulesIn(text, path).filter((rule) => BY_POSITION.includes(rule))

/** The text of a form, and the value as it stands there. */
function filled(form: string, value: string) {
  const [, login] = /«(.*)»/.exec(form) ?? []
  const written = login ? btoa(login.replace('§', () => value)) : form.includes('¤') ? btoa(value) : value
  return {text: `${form.replace(/«.*»|[§¤]/, () => written).replaceAll('¶', '\n')}\n`, written}
}

const OUTPUTS: Record<string, (line: string, index: number) => string> = {
  cat: (line) => line,
  'cat with CRLF': (line) => `${line}\r`,
  'cat -n': (line, index) => `${String(index + 8).padStart(6)}\t${line}`,
  'grep -rn': (line, index) => `ops/prod-1/file.txt${index ? '-' : ':'}${index + 8}${index ? '-' : ':'}${line}`,
  'an added file': (line) => `+${line}`,
  'a removed file': (line) => `-${line}`,
}

describe('a credential known by its position', () => {
  for (const {path, form} of FORMS) {
    it(`is found whole in ${form}`, () => {
      for (const value of [...STRONG, ...CHOSEN]) {
        const {text, written} = filled(form, value)
        expect(
          found(text, path).map(([, secret]) => secret),
          text,
        ).to.deep.equal([written])
        if (STRONG.includes(value)) expect(severityIn(text, path), text).to.deep.equal(['high'])
      }
      for (const standIn of STAND_INS) {
        const {text} = filled(form, standIn)
        expect(byPosition(text, path), text).to.deep.equal([])
      }
      if (KNOWN_BY_PATH.test(path)) return
      for (const [name, prefixed] of Object.entries(OUTPUTS)) {
        for (const value of [STRONG[0], STRONG[13], CHOSEN[0]]) {
          const {text, written} = filled(form, value)
          const output = `${text.trimEnd().split('\n').map(prefixed).join('\n')}\n`
          expect(masked(output), `${name}: ${output}`).to.include(written)
        }
      }
    })
  }

  it("is not seen in a table's other columns, or in its digests", () => {
    const [value, digest] = [STRONG[0], randomText(/[a-f0-9]{64}/)]
    expect(byPosition(`key,password_hash,password\n${value},${value},\n`, 'users.csv')).to.deep.equal([])
    const insert = `INSERT INTO users (id, salt, password) VALUES ('${value}', '${value}', '${digest}');`
    expect(byPosition(insert, 'seed.sql')).to.deep.equal([])
    expect(byPosition(insert.replace(digest, CHOSEN[0]), 'seed.sql')).to.deep.equal(['generic-statement'])
  })

  it('is not seen in what only looks like one', () => {
    const texts = table('secret-look-alikes.txt').trimEnd().split('\n').slice(1)
    expect(texts.filter((text) => byPosition(`${text.replaceAll('¶', '\n')}\n`, 'app.txt').length > 0)).to.deep.equal(
      [],
    )
  })

  it('is reported a level lower if it could be guessed', () => {
    for (const value of ['marmalade', 'hunter22'])
      expect(severityIn(`mysql -u app -p${value} shop`, 'backup.sh'), value).to.deep.equal(['medium'])
  })

  it('keeps the rule that its name gives it', () => {
    const [text, value] = [`connect("Server=db;Password=${STRONG[0]}")`, STRONG[0]]
    expect(found(text)).to.deep.equal([[rulesIn(`password = "${value}"`)[0], value]])
  })

  it('must be random in a call that may take anything', () => {
    for (const form of [
      'mail.SMTP("bob@corp.net", "§")',
      'transport.connect("smtp", "bob", "§")',
      'sign(claims, "§")',
    ]) {
      expect(found(filled(form, STRONG[0]).text), form).to.deep.equal([['generic-argument', STRONG[0]]])
      expect(found(filled(form, 'queue2024').text), form).to.deep.equal([])
    }
  })

  it('covers every part of a sum of strings', () => {
    const sum = `${STRONG[0]}" +\n  "${STRONG[1]}`
    expect(found(`jwt.sign(claims, "${sum}")`)).to.deep.equal([['generic-argument', sum]])
  })

  it('is found in text that is all near misses', () => {
    const last = filled(FORMS[0].form, STRONG[0]).text
    for (const {form} of FORMS) {
      const stump = form.split(/[§¤]/)[0].replaceAll('¶', '\n')
      expect(masked(`${stump.repeat(40)}\n\n\n${last}`).join(), form).to.include(STRONG[0])
    }
  })
})

describe('a key known by its file or its structure', () => {
  const hex = randomText(/[a-f0-9]{32}/)
  const key = randomText(/[A-Za-z0-9+/]{43}=/)

  it('is found in a file that is nothing else, by the name of the file', () => {
    for (const path of ['config/master.key', 'config/credentials/production.key', '.vault-token', 'secrets/shop'])
      expect(found(`${hex}\n`, path), path).to.deep.equal([['generic-stored-credential', hex]])
    for (const path of ['REVISION', 'key.md5', 'public.key', 'tokens/checksum', 'src/secret.ts'])
      expect(found(`${hex}\n`, path), path).to.deep.equal([])
    for (const lead of ['config/master.key:1:', '+++ b/config/master.key\n@@ -0,0 +1 @@\n+', '==> master.key <==\n'])
      expect(masked(`${lead}${hex}\n`).join(), lead).to.include(hex)
  })

  it("is found in WireGuard's settings, and its public key is not", () => {
    const text = `[Interface]\nPrivateKey = ${key}\n[Peer]\nPublicKey = ${randomText(/[A-Za-z0-9]{43}=/)}\n`
    expect(masked(text)).to.deep.equal([key])
  })

  it("is found in OpenVPN's inline login", () => {
    expect(masked(`<auth-user-pass>\nbob\n${STRONG[0]}\n</auth-user-pass>\n`)).to.deep.equal([STRONG[0]])
  })

  it('is found in a signed URL', () => {
    const signature = encodeURIComponent(key)
    for (const query of [
      'sv=2022-11-02&sp=r&sig=§',
      'sig=§&amp;se=2031-01-01',
      'X-Amz-Expires=600&X-Amz-Signature=§&a=1',
    ])
      expect(found(`https://files.corp.net/a?${query.replace('§', signature)}`), query).to.deep.equal([
        ['generic-signed-url', signature],
      ])
  })

  it("is found as the hash of a user's password, a level lower", () => {
    for (const hash of [/\$apr1\$[a-z]{8}\$[A-Za-z0-9]{22}/, /\$6\$[a-z]{8}\$[A-Za-z0-9]{86}/].map((shape) =>
      randomText(shape),
    ))
      expect(severityIn(`bob:${hash}\n`), hash).to.deep.equal(['medium'])
  })

  it('is one finding for a JSON Web Key, and a mask for each private member', () => {
    const pairs = [generateKeyPairSync('rsa', {modulusLength: 2048}), generateKeyPairSync('ed25519')]
    for (const {privateKey, publicKey} of pairs) {
      const jwk = privateKey.export({format: 'jwk'})
      const members = [jwk.d, jwk.p, jwk.q, jwk.dp, jwk.dq, jwk.qi].filter(Boolean)
      const pretty = JSON.stringify({keys: [jwk]}, null, 2)
      for (const text of [
        JSON.stringify(jwk),
        pretty,
        JSON.stringify(pretty),
        pretty.replace(/"(\w{1,3})":/g, '$1:'),
      ]) {
        expect(rulesIn(text), text).to.deep.equal(['generic-jwk'])
        expect(masked(text), text).to.have.members(members)
      }
      expect(masked(`12:  "d": "${jwk.d}",\n`)).to.deep.equal([jwk.d])
      expect(masked(JSON.stringify(publicKey.export({format: 'jwk'})))).to.deep.equal([])
    }
  })

  it('is masked in a part of a Secret that leaves out the kind, and not reported there', () => {
    const encoded = btoa(STRONG[0])
    const hunk = `@@ -4,3 +4,3 @@ metadata:\n data:\n-  shop: ${encoded}\n+  shop: ${btoa(STRONG[1])}\n`
    expect(masked(hunk)).to.deep.equal([encoded, btoa(STRONG[1])])
    expect(found(hunk)).to.deep.equal([])
  })
})

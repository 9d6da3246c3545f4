import {generateKeyPairSync} from 'node:crypto'
import {wordlist} from '@scure/bip39/wordlists/english.js'
import {expect} from 'chai'
import {fakeSecret, randomText} from '../../../test/support/fake-secrets.ts'
import {findSecrets} from '../src/private/secrets/find-secrets.ts'
import {found, rulesIn, severityIn} from './secrets-support.ts'

describe('private keys', () => {
  const rsa = generateKeyPairSync('rsa', {modulusLength: 2048})
  const ec = generateKeyPairSync('ec', {namedCurve: 'P-256'}).privateKey
  const pem = String(rsa.privateKey.export({format: 'pem', type: 'pkcs8'})).trim()
  const lines = pem.split('\n')
  const body = lines.slice(1, -1)
  const armoured = (label: string, ...inner: string[]) =>
    [`-----BEGIN ${label}-----`, ...inner, `-----END ${label}-----`].join('\n')

  for (const [form, key] of Object.entries({
    'PKCS #8': pem,
    'PKCS #1': rsa.privateKey.export({format: 'pem', type: 'pkcs1'}),
    'SEC 1': ec.export({format: 'pem', type: 'sec1'}),
    Ed25519: generateKeyPairSync('ed25519').privateKey.export({format: 'pem', type: 'pkcs8'}),
    OpenSSH: armoured('OPENSSH PRIVATE KEY', ...body),
    PGP: armoured('PGP PRIVATE KEY BLOCK', 'Version: GnuPG v2', '', ...body, '=Ab3d'),
    'CRLF lines': lines.join('\r\n'),
    'a JSON string': lines.join('\\n'),
    'a YAML block': lines.join('\n    '),
    'joined strings': lines.join('\\n" +\n  "'),
    'a comment': lines.join('\n// '),
    'a diff': lines.join('\n+'),
    'a listing with arrows': lines.map((line, row) => (row ? `   ${row + 1}→${line}` : line)).join('\n'),
    "grep's output": lines.map((line, row) => (row ? `deploy/id.txt-${row + 1}-${line}` : line)).join('\n'),
    'a long path on each line': lines.join(`\n${'services/billing/'.repeat(12)}id.txt:`),
    'a log in a JSON string': lines.join('\\n2026-01-02T03:04:05Z [build] '),
    'one line': lines.join(' '),
    'a key cut short': lines.slice(0, 4).join('\n'),
    'a key without its armour': body.join(''),
  })) {
    it(`finds the whole of ${form}`, () => {
      const text = String(key).trim()
      expect(found(`value: "${text}"\nnext: 1\n`)).to.deep.equal([['private-key', text]])
    })
  }

  it("finds a PuTTY key's private lines", () => {
    const secret = body.slice(5, 8).join('\n')
    const file = `Public-Lines: 1\n${body[4]}\nPrivate-Lines: 3\n${secret}\nPrivate-MAC: 00\n`
    expect(found(file)).to.deep.equal([['private-key', secret]])
  })

  it('reports an encrypted key one level lower', () => {
    for (const type of ['pkcs1', 'pkcs8'] as const) {
      const key = rsa.privateKey.export({format: 'pem', type, cipher: 'aes-128-cbc', passphrase: 'x'})
      expect(severityIn(String(key)), type).to.deep.equal(['high'])
      expect(severityIn(String(key).replaceAll('\n', ' ')), type).to.deep.equal(['high'])
    }
  })

  it('gives up on a marker with a long way to nothing', () => {
    for (const gap of ['\\\\n'.repeat(90), `Comment: ${' '.repeat(190)}\n`.repeat(4), 'Comment: '.repeat(90)]) {
      expect(found(`${lines[0]}${gap}!`)).to.deep.equal([])
    }
  })

  it('passes over a public key, a bare marker and a stand-in', () => {
    for (const text of [
      String(rsa.publicKey.export({format: 'pem', type: 'spki'})),
      `if (text.startsWith('${lines[0]}')) return parseAsPkcs8(text)`,
      armoured('PRIVATE KEY', '...'),
      armoured('PRIVATE KEY', '${body}'),
      armoured('PRIVATE KEY', 'X'.repeat(64)),
    ]) {
      expect(found(text), text).to.deep.equal([])
    }
  })
})

describe('EVM keys', () => {
  const key = fakeSecret('evm-private-key')

  it('are known by their name or their use', () => {
    for (const text of [
      `PRIVATE_KEY=${key}`,
      `DEPLOYER_KEY=${key.slice(2)}`,
      `accounts: ["${key}"]`,
      `new ethers.Wallet('${key}')`,
      `privateKeyToAccount('${key}')`,
      `Account.from_key("${key}")`,
      `cast send --private-key ${key} --value 1`,
    ]) {
      expect(rulesIn(text), text).to.deep.equal(['evm-private-key'])
    }
  })

  it('are not hashes, addresses or the published development keys', () => {
    for (const text of [
      `transactionHash: "${key}"`,
      `bytes32 constant SLOT = ${key};`,
      `token = "${key.slice(0, 42)}"`,
      `PRIVATE_KEY=0x${'0'.repeat(63)}1`,
      `PRIVATE_KEY=0xac0974bec39a17e3${key.slice(18)}`,
    ]) {
      expect(found(text), text).to.deep.equal([])
    }
  })
})

describe('Solana keypairs', () => {
  const pair: number[] = JSON.parse(fakeSecret('solana-keypair'))
  const table = JSON.stringify(pair.toReversed())

  it('are certain anywhere, in any layout, when they end in their own public key', () => {
    for (const text of [JSON.stringify(pair), `load(${JSON.stringify(pair, null, 2)})`, `x = [${pair.join(', ')},]`]) {
      expect(findSecrets(text)).to.have.length(1)
      expect(findSecrets(text)[0]).to.include({rule: 'solana-keypair', severity: 'critical'})
    }
  })

  it('otherwise need a file of their own or a telling name', () => {
    expect(severityIn(`${table}\n`)).to.deep.equal(['high'])
    expect(severityIn(`Keypair.fromSecretKey(Uint8Array.from(${table}))`)).to.deep.equal(['high'])
    expect(found(`const ZIGZAG = ${table}`)).to.deep.equal([])
  })

  it('have exactly 64 bytes', () => {
    for (const numbers of [pair.slice(1), [...pair, 1], [256, ...pair.slice(1)]]) {
      expect(found(JSON.stringify(numbers))).to.deep.equal([])
    }
  })
})

describe('recovery phrases', () => {
  const phrases = Array.from({length: 40}, (_, seed) => fakeSecret('bip39-phrase', seed))

  it('are found at every length, on one line or many', () => {
    expect(new Set(phrases.map((phrase) => phrase.split(' ').length)).size).to.equal(5)
    for (const phrase of phrases.flatMap((words) => [words, words.replaceAll(' ', '\r\n')])) {
      expect(found(`MNEMONIC="${phrase}"`)).to.deep.equal([['bip39-phrase', phrase]])
    }
  })

  it('need their checksum', () => {
    const words = phrases.find((phrase) => phrase.split(' ').length === 12)!.split(' ')
    const wrong = words.with(11, wordlist[wordlist.indexOf(words[11]) ^ 1])
    expect(found(wrong.join(' '))).to.deep.equal([])
  })

  it('are not the word list, the published test phrases or prose', () => {
    for (const text of [
      wordlist.join('\n'),
      `${'abandon '.repeat(11)}about`,
      `${'test '.repeat(11)}junk`,
      'please make sure that you never share this secret phrase with anyone else because they could take your funds',
    ]) {
      expect(found(text)).to.deep.equal([])
    }
  })
})

describe('JSON Web Tokens', () => {
  const part = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url')
  const signature = randomText(/[\w-]{43}/)
  const jwt = (claims: object, header: object = {alg: 'HS256'}) => `${part(header)}.${part(claims)}.${signature}`

  it('are found in a header, a link and a cookie', () => {
    const token = jwt({role: 'service_role'})
    for (const text of [`Authorization: Bearer ${token}`, `/login?t%3D${token}&next=1`, `session=${token}; Secure`]) {
      expect(found(text)).to.deep.equal([['generic-jwt', token]])
    }
  })

  it('need an algorithm and a signature, and are not the well-known public ones', () => {
    for (const text of [
      jwt({user: 'someone'}, {kind: 'other thing'}),
      jwt({user: 'someone'}, {alg: 'none'}).replace(signature, ''),
      jwt({sub: '1234567890', name: 'John Doe'}),
      jwt({iss: 'supabase', role: 'anon'}),
    ]) {
      expect(found(text), text).to.deep.equal([])
      expect(found(`apiKey: "${text}"`).map(([rule]) => rule)).not.to.include('generic-jwt')
    }
  })
})

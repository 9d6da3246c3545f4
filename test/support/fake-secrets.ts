import {createHash, createPrivateKey, createPublicKey} from 'node:crypto'
import {entropyToMnemonic} from '@scure/bip39'
import {wordlist} from '@scure/bip39/wordlists/english.js'
import {TOKEN_FORMATS} from '../../src/kit/src/private/secrets/formats/index.ts'
import {NAMED_FORMATS} from '../../src/kit/src/private/secrets/formats/named.ts'

type Random = (below: number) => number

function seededRandom(seed: string): Random {
  let counter = 0
  return (below) => createHash('sha256').update(`${seed}:${counter++}`).digest().readUInt32BE() % below
}

const ASCII = Array.from({length: 127}, (_, code) => String.fromCharCode(code))
const ASSERTION = /^\^|\$$|\(\?<!\[[^\]]*\]\)/g
const ATOM = /(\(\?:[^()]*\)|\[[^\]]*\]|\\.|.)(?:\{(\d+)(?:,(\d+))?\}|(\?))?/g

/** A random string that a pattern of literals, classes, flat groups and bounded repeats accepts. */
function sample(pattern: string, random: Random): string {
  let text = ''
  for (const [, atom = '', least = '1', most = least, optional] of pattern.replace(ASSERTION, '').matchAll(ATOM)) {
    const count = optional ? random(2) : Number(least) + random(Number(most) - Number(least) + 1)
    const isGroup = atom.startsWith('(')
    const accepts = new RegExp(atom)
    const choices = isGroup ? atom.slice(3, -1).split('|') : ASCII.filter((character) => accepts.test(character))
    for (let index = 0; index < count; index++) {
      const choice = choices[random(choices.length)] ?? ''
      text += isGroup ? sample(choice, random) : choice
    }
  }
  return text
}

/** A random string of the given shape, such as `/[a-f0-9]{32}/`. The same seed gives the same string. */
export function randomText(shape: RegExp, seed: number | string = 0): string {
  return sample(shape.source, seededRandom(`${shape.source}:${seed}`))
}

const bytes = (count: number, random: Random) => Buffer.from(Array.from({length: count}, () => random(256)))
const base64url = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url')

function solanaKeypair(random: Random): string {
  const seed = bytes(32, random)
  const pkcs8Header = Buffer.from('302e020100300506032b657004220420', 'hex')
  const key = Buffer.concat([pkcs8Header, seed])
  const publicKey = createPublicKey(createPrivateKey({key, format: 'der', type: 'pkcs8'}))
  return JSON.stringify([...seed, ...publicKey.export({format: 'der', type: 'spki'}).subarray(-32)])
}

function privateKey(random: Random): string {
  const lines = bytes(190, random)
    .toString('base64')
    .match(/.{1,64}/g)!
  return ['-----BEGIN PRIVATE KEY-----', ...lines, '-----END PRIVATE KEY-----'].join('\n')
}

/** A line that is reported under each rule that goes by position. */
const POSITIONS: Record<string, string> = {
  'generic-argument': 'curl -u bob:§ https://api.internal',
  'generic-connection-string': 'open("app:§@tcp(db)/app")',
  'generic-signed-url': 'get("https://files.internal/a?sv=2022-11-02&sig=§")',
  'generic-statement': "CREATE USER app IDENTIFIED BY '§'",
  'generic-stored-credential': 'machine api.internal login bob password §',
  'generic-kubernetes-secret': '{"kind": "Secret", "stringData": {"shop": "§"}}',
  'generic-jwk': '{"kty": "oct", "k": "§"}',
}

const BUILDERS: Record<string, (random: Random) => string> = {
  'private-key': privateKey,
  'solana-keypair': solanaKeypair,
  'evm-private-key': (random) => `0x${bytes(32, random).toString('hex')}`,
  'bip39-phrase': (random) => entropyToMnemonic(bytes(16 + 4 * random(5), random), wordlist),
  'generic-jwt': (random) =>
    [base64url({alg: 'HS256'}), base64url({sub: `u${random(1e6)}`}), bytes(32, random).toString('base64url')].join('.'),
  'generic-url-password': (random) => sample('[A-Za-z0-9]{16}[0-9]', random),
  'generic-authorization': (random) => sample('[A-Za-z0-9]{40}', random),
  'generic-secret': (random) => sample('[A-Za-z0-9]{32}', random),
  'generic-password': (random) => sample('Winter[2-9]{4}!', random),
}

/** A made-up secret of the rule's format. The same seed gives the same secret. */
export function fakeSecret(ruleId: string, seed: number | string = 0): string {
  const random = seededRandom(`${ruleId}:${seed}`)
  const build = BUILDERS[ruleId]
  if (build) return build(random)
  if (ruleId in POSITIONS) return sample('[A-Za-z0-9]{32}', random)
  const named = NAMED_FORMATS.find(({id}) => id === ruleId)
  if (named) return sample(named.value.source, random)
  const format = TOKEN_FORMATS.find(({id}) => id === ruleId)
  if (!format) throw new Error(`No secret rule is named ${ruleId}`)
  const {lead, markers, body, checksum} = format
  const token = sample(lead?.source ?? '', random) + markers[random(markers.length)] + sample(body.source, random)
  if (!checksum) return token
  const rest = token.slice(0, -checksum.length)
  return rest + checksum.of(rest)
}

const NAMES: Record<string, string> = {
  'evm-private-key': 'private_key',
  'generic-secret': 'api_key',
  'generic-password': 'password',
  ...Object.fromEntries(NAMED_FORMATS.map(({id, names, noun = 'key'}) => [id, `${names[0]}_${noun}`])),
}

/** A line of code that holds `fakeSecret(ruleId, seed)`. Values with no shape of their own are found only in one. */
export function fakeSecretLine(ruleId: string, seed: number | string = 0): string {
  const secret = fakeSecret(ruleId, seed)
  if (ruleId in POSITIONS) return POSITIONS[ruleId].replace('§', secret)
  if (ruleId === 'generic-url-password') return `url = "postgres://app:${secret}@db.internal/app"`
  if (ruleId === 'generic-authorization') return `header = "Bearer ${secret}"`
  return `${NAMES[ruleId] ?? 'value'} = "${secret}"`
}

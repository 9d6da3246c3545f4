import {findSecrets, SECRET_RULES} from '@terminal221b/kit/secrets'
import {expect} from 'chai'
import fc from 'fast-check'
import {fakeSecret, fakeSecretLine} from '../../../../test/support/fake-secrets.ts'
import {ContentScan, LOOK_AHEAD, LOOK_BEHIND, WINDOW_BYTES} from '../../src/secrets/content-scan.ts'

const SMALL_WINDOW = LOOK_BEHIND + LOOK_AHEAD + 16 * 1024
const token = fakeSecret('github-personal-token')

function scan(bytes: Uint8Array, windowBytes = WINDOW_BYTES, pieceBytes = 65_536) {
  const content = new ContentScan('a.txt', Buffer.alloc(windowBytes))
  for (let at = 0; at < bytes.length; at += pieceBytes) content.write(bytes.subarray(at, at + pieceBytes))
  return content.end().map(({rule, from, to}) => ({rule: rule.id, from, to}))
}

/** What a reader of the whole text at once finds. */
function expected(text: string) {
  const position = (offset: number) => {
    const lines = text.slice(0, offset).split('\n')
    return {line: lines.length, column: lines.at(-1)!.length + 1}
  }
  return findSecrets(text, 'a.txt').map(({rule, start, end}) => ({rule, from: position(start), to: position(end)}))
}

const ENCODINGS: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  'marked UTF-8': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}

function padding(unit: string, bytes: number) {
  const size = Buffer.byteLength(unit)
  return unit.repeat(Math.floor(bytes / size)) + ';'.repeat(bytes % size)
}

describe('a content scan', () => {
  it('finds a secret of any kind once, at its true place, wherever a window or a read ends', () => {
    const kinds = SECRET_RULES.filter(({source}) => !source).map(({id}) => id)
    const step = SMALL_WINDOW - LOOK_AHEAD - LOOK_BEHIND
    const edges = [step, step + LOOK_BEHIND, SMALL_WINDOW].flatMap((edge) => [edge, edge + step])
    const cases = fc.record({
      rule: fc.oneof(fc.constantFrom(...kinds, 'bip39-phrase'), fc.constantFrom(...SECRET_RULES.map(({id}) => id))),
      inBase64: fc.boolean(),
      edge: fc.constantFrom(...edges),
      percentBeforeEdge: fc.integer({min: 0, max: 105}),
      unit: fc.constantFrom('let a = 1\n', '中文🔑;', 'é\r\n'),
      encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
      pieceBytes: fc.integer({min: 500, max: 200_000}),
    })
    const property = fc.property(cases, ({rule, inBase64, edge, percentBeforeEdge, unit, encoding, pieceBytes}) => {
      const line = inBase64 ? btoa(fakeSecretLine(rule)) : fakeSecretLine(rule)
      const before = edge - Math.round((line.length * percentBeforeEdge) / 100)
      const text = `${padding(unit, before)} ${line} ${padding(unit, SMALL_WINDOW)}`
      const secrets = scan(ENCODINGS[encoding](text), SMALL_WINDOW, pieceBytes)
      expect(secrets.map((secret) => secret.rule)).to.deep.equal([rule])
      expect(secrets).to.deep.equal(expected(text))
    })
    fc.assert(property, {seed: 221, numRuns: 150})
  })

  it('loses and repeats nothing in a file that is all secrets', () => {
    const lines = SECRET_RULES.flatMap(({id}) => Array.from({length: 6}, (_, seed) => fakeSecretLine(id, seed)))
    const bytes = Buffer.from(lines.join('\n'))
    expect(bytes.length).to.be.above(SMALL_WINDOW)
    expect(scan(bytes)).to.have.length(lines.length)
    expect(scan(bytes, SMALL_WINDOW)).to.deep.equal(scan(bytes))
  })

  it('finds a token in a base64 document that is longer than the window', () => {
    for (let shift = 0; shift < 4; shift++) {
      const filler = 'console.log(1);\n'.repeat(6000)
      const text = `${' '.repeat(shift)}${btoa(`${filler}${token}\n${filler}`)}`
      expect(scan(Buffer.from(text), SMALL_WINDOW)).to.have.length(1)
      expect(scan(Buffer.from(text), SMALL_WINDOW)).to.deep.equal(expected(text))
    }
  })

  it('reads on past bytes that are not UTF-8', () => {
    const [secret] = scan(Buffer.from(`caf\xe9\n\xff\xfe\nx ${token}`, 'latin1'))
    expect(secret.from).to.deep.equal({line: 3, column: 3})
  })

  it('gets through a long line of near misses', () => {
    const units = ['key', 'token=', 'password: "', '://a:', 'eyJ', 'sk-', 'AKIA', '1,', 'able ', 'QUFB', 'Bearer ']
    for (const unit of [...units, '-----BEGIN PRIVATE KEY-----', '-----BEGIN PRIVATE KEY----- \\n1: // ']) {
      expect(scan(Buffer.from(`${padding(unit, 100_000)}\n${token}`)), unit).to.have.length(1)
    }
  })
})

import {expect} from 'chai'
import {parseJson} from '../src/private/storage/json-file.ts'

describe('reading JSON', () => {
  for (const [what, bytes, message] of [
    ['an empty file', Buffer.alloc(0), 'a.json is empty.'],
    ['a mark and a line ending', Buffer.from('\ufeff\r\n', 'utf16le'), 'a.json is empty.'],
    ['UTF-16LE with no mark', Buffer.from('{}', 'utf16le'), 'UTF-16 without a byte-order mark'],
    ['UTF-16BE with no mark', Buffer.from('{}', 'utf16le').swap16(), 'UTF-16 without a byte-order mark'],
    ['too many objects', Buffer.from(`[${'{},'.repeat(3_000_000)}0]`), 'limit of 3,000,000 objects and arrays'],
  ] as const) {
    it(`names the cause for ${what}`, () => {
      expect(() => parseJson(bytes, 'a.json')).to.throw(message)
    })
  }

  it('counts no bracket inside a string', () => {
    const text = `\\"${'['.repeat(100)}`
    expect(parseJson(Buffer.from(JSON.stringify([text])), 'a.json')).to.eql([text])
  })
})

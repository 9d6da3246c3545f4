import {expect} from 'chai'
import fc from 'fast-check'
import {KeywordIndex} from '../src/private/secrets/keywords/keyword-index.ts'

const word = (minLength: number, maxLength: number) =>
  fc.string({unit: fc.constantFrom(...'aAq_ '), minLength, maxLength, size: 'max'})

describe('the keyword index', () => {
  // A short text is searched with no tables, and a long one in slices of 32 KB.
  for (const [name, leads] of Object.entries({short: [0], long: [32_768 - 61, 0, 65_536 - 30, 1]})) {
    it(`visits what a plain search finds in ${name} texts, once each and in any letter case`, () => {
      const property = fc.property(fc.array(word(3, 9), {maxLength: 30}), word(0, 120), (keywords, text) => {
        const index = new KeywordIndex(keywords.map((keyword, id) => [keyword, id]))
        for (const lead of leads) {
          const visited: string[] = []
          index.search(Buffer.from('.'.repeat(lead) + text), (id, at) => visited.push(`${id} at ${at - lead}`))
          const expected = keywords.flatMap((keyword, id) =>
            [...text].flatMap((_, at) =>
              text.toLowerCase().startsWith(keyword.toLowerCase(), at) ? `${id} at ${at}` : [],
            ),
          )
          expect(visited.sort()).to.deep.equal(expected.sort())
        }
      })
      fc.assert(property, {seed: 221, numRuns: 200})
    })
  }

  it('visits every place of a text that is nothing but a keyword', () => {
    let visits = 0
    new KeywordIndex([['aaa', 0]]).search(Buffer.alloc(100_000, 'a'), () => visits++)
    expect(visits).to.equal(99_998)
  })
})

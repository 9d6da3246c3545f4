import {expect} from 'chai'
import fc from 'fast-check'
import {hunksBetween, lineBefore} from '../src/private/text/line-changes.ts'

describe('line changes', () => {
  it('gives an insertion, a replacement and a deletion a hunk each', () => {
    expect(hunksBetween([...'abcde'], [...'xaYcd'])).to.eql([
      {before: [1, 0], after: [1, 1]},
      {before: [2, 2], after: [3, 3]},
      {before: [5, 5], after: [6, 5]},
    ])
  })

  it('traces every line that an edit did not write to the same text before it', () => {
    const text = fc.array(fc.constantFrom('a', 'b', 'c', 'd'))
    fc.assert(
      fc.property(text, text, (before, after) => {
        const hunks = hunksBetween(before, after)
        const kept = after.flatMap((line, index) => {
          const earlier = lineBefore(index + 1, hunks)
          return earlier === undefined ? [] : [[line, before[earlier - 1]]]
        })
        const removed = hunks.reduce((sum, {before: [first, last]}) => sum + last - first + 1, 0)
        return kept.length + removed === before.length && kept.every(([now, then]) => now === then)
      }),
    )
  })
})

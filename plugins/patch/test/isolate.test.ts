import {expect} from 'chai'
import {seeded} from './spoil.ts'
import {isolate} from '../src/fix/isolate.ts'

async function isolated(
  count: number,
  fails: (has: (item: number) => boolean, run: number) => boolean,
  maxTrials = 999,
) {
  let runs = 0
  const items = Array.from({length: count}, (_, item) => item)
  const trial = async (some: readonly number[]) => (fails((item) => some.includes(item), ++runs) ? 'failed' : undefined)
  const result = await isolate(items, trial, {failure: 'failed', maxTrials})
  return {...result, blamed: [...result.culprits.keys()], runs}
}

describe('isolating what fails', () => {
  it('blames exactly the bad items, in a number of runs that is logarithmic', async () => {
    const random = seeded(14)
    for (let round = 0; round < 200; round++) {
      const count = 1 + random(200)
      const bad = [...new Set(Array.from({length: 1 + random(4)}, () => random(count)))].sort((a, b) => a - b)
      const {blamed, kept, runs} = await isolated(count, (has) => bad.some(has))
      expect([blamed, kept.length]).to.eql([bad, count - bad.length])
      expect(runs).to.be.at.most(bad.length * (Math.ceil(Math.log2(count)) + 4))
    }
  })

  it('leaves out the later of two that fail only together', async () => {
    const {culprits, kept} = await isolated(6, (has) => has(1) && has(4))
    expect([[...culprits], kept]).to.eql([[[4, {failure: 'failed', onlyWithOthers: true}]], [0, 1, 2, 3, 5]])
  })

  it('keeps two that need each other', async () => {
    expect((await isolated(6, (has) => has(1) !== has(5) || has(3))).blamed).to.eql([3])
  })

  it('blames nothing for a failure that does not come again', async () => {
    for (const count of [1, 2, 9]) {
      for (const fluke of [0, 1]) {
        const {blamed, kept, isFlaky} = await isolated(count, (_, run) => run === fluke && count > 1)
        expect([blamed, kept.length, isFlaky]).to.eql([[], count, true])
      }
    }
  })

  it('gives up on the rest when its runs are spent', async () => {
    const {blamed, untried, kept, runs} = await isolated(100, () => true, 20)
    expect([kept, blamed.length + untried.length]).to.eql([[], 100])
    expect(runs).to.be.within(20, 30)
  })
})

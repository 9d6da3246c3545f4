import {readdirSync, rmSync, statSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import fc from 'fast-check'
import {applyProposal} from '../src/gate/gate.ts'
import {applyDelta, deltaOf} from '../src/store/delta.ts'
import {UndoStore} from '../src/store/undo-store.ts'
import type {Proposal} from '../../../src/contracts/src/index.ts'
import {SAMPLES, WORKSPACE} from '../../../test/promises/sample.ts'
import {SourceProject} from '../../../test/support/source-project.ts'
import {inProcess} from './in-process.ts'
import {numbered, refusalOf} from './support.ts'

const LARGE = numbered(10_000)

async function gateOn(files: Record<string, string>) {
  const {project, context} = await inProcess(new SourceProject(files))
  const folder = join(project.state, 'undo')
  const names = () => readdirSync(folder)
  const options = {approval: async () => ({how: 'flag'}) as const, summary: 'Edit'}
  const write = async (proposal: Proposal) => (await applyProposal(proposal, options, context)).changeId!
  return {
    project,
    folder,
    store: new UndoStore(project.state, project.root),
    bases: () => names().filter((name) => name.startsWith('base-')),
    size: () => names().reduce((sum, name) => sum + statSync(join(folder, name)).size, 0),
    edit: (line: number, path = 'f') => write({kind: 'edit', path, old: `line ${line}\n`, new: `edit ${line}\n`}),
    undo: (...changeIds: string[]) => write({kind: 'undo', changeIds}),
  }
}

describe('the undo store', () => {
  it('keeps one copy of a large file for many edits, and takes back any of them', async () => {
    const {project, size, edit, undo} = await gateOn({f: LARGE})
    const ids = []
    for (let count = 1; count <= 20; count++) ids.push(await edit(count * 400))
    expect(size()).to.be.below(1.3 * LARGE.length)
    await undo(...ids.splice(7, 1))
    expect(project.read('f')).to.include('line 3200\n').and.include('edit 3600\n')
    await undo(...ids)
    expect(project.read('f') === LARGE).to.equal(true)
  })

  it('keeps a shared copy for as long as a change needs it, whichever goes first', async () => {
    const {project, folder, store, bases, edit, undo} = await gateOn({f: LARGE})
    const [first, second] = [await edit(1), await edit(2)].map((id) => store.get(id))
    for (const name of readdirSync(folder)) if (name.includes(first.id)) rmSync(join(folder, name))
    store.dropExpired()
    const last = store.get(await undo(second.id))
    expect(project.read('f')).to.include('edit 1\nline 2\n')
    for (const record of [second, last]) store.dropContents(record)
    expect(bases()).to.eql([])
  })

  it('starts a new copy when the file has been rewritten or the old copy is damaged', async () => {
    const {project, folder, bases, edit, undo} = await gateOn({f: LARGE})
    const first = await edit(1)
    writeFileSync(join(folder, bases()[0]), LARGE.replace('line 7\n', 'line 8\n'))
    await undo(await edit(2))
    expect((await refusalOf(undo(first))).message).to.include('damaged')
    project.write({f: LARGE.replaceAll('\n', '\nmore\n')})
    await edit(3)
    expect(bases()).to.have.length(3)
  })

  it('drops the oldest changes when it is too large, but never the newest', async () => {
    const {store, size, bases, edit} = await gateOn({a: LARGE, b: LARGE, c: LARGE})
    const ids = [await edit(1, 'a'), await edit(1, 'b'), await edit(2, 'a'), await edit(1, 'c')]
    const kept = () => [...store.history()].map(({record}) => record.id).reverse()
    expect(store.dropExcess(store.get(ids[3]), 2.5 * LARGE.length)).to.equal(2)
    expect(kept()).to.eql(ids.slice(2))
    expect(size()).to.be.below(2.5 * LARGE.length)
    expect(store.changesOf(store.get(ids[2]))[0].after!.bytes.toString()).to.match(/^edit 1\nedit 2\n/)
    store.dropExcess(store.get(ids[3]), 1)
    expect([kept(), bases().length]).to.eql([ids.slice(3), 1])
  })

  it('opens the sample of its second format', () => {
    const store = new UndoStore(join(SAMPLES, 'undo-2'), WORKSPACE)
    const starts = [...store.history()].flatMap(({record}) =>
      store
        .changesOf(record)
        .map(({before, after}) => [before, after].map((side) => side?.bytes.toString().slice(0, 13))),
    )
    expect(starts).to.eql([
      ['edit 1\nline 2', 'edit 1\nedit 2'],
      ['line 1\nline 2', 'edit 1\nline 2'],
      ['draft\n', 'final\n'],
      [undefined, 'new\n'],
    ])
  })

  it('gets any bytes back from their delta', () => {
    const piece = fc.oneof(
      fc.uint8Array({maxLength: 90, size: 'max'}),
      fc.nat(99).map((size) => new Uint8Array(size)),
    )
    const picks = fc.array(fc.nat(5), {maxLength: 12})
    const property = fc.property(fc.array(piece, {minLength: 6, maxLength: 6}), picks, picks, (pieces, ...orders) => {
      const [base, target] = orders.map((order) => Buffer.concat(order.map((at) => pieces[at])))
      const delta = deltaOf(base, target)
      expect(applyDelta(base, delta, 0, target.length)).to.eql({bytes: target, end: delta.length})
    })
    fc.assert(property, {seed: 221, numRuns: 500})
  })
})

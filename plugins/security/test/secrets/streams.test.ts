import type {ReportedFinding} from '@terminal221b/contracts'
import {readExcerpts} from '@terminal221b/kit/findings'
import {expect} from 'chai'
import fc from 'fast-check'
import {fakeSecretLine} from '../../../../test/support/fake-secrets.ts'
import {tar} from '../../../../test/scanning/pack.ts'
import {Budget, LimitReached} from '../../src/archives/budget.ts'
import {tarMembers} from '../../src/archives/tar.ts'
import {findingsOf} from '../../src/code/findings.ts'
import {LOOK_AHEAD, LOOK_BEHIND} from '../../src/secrets/content-scan.ts'
import {DiffSections} from '../../src/secrets/diff-sections.ts'
import {textWith} from '../../src/secrets/fragments.ts'
import {TextScan} from '../../src/secrets/text-scan.ts'
import {likelyName} from '../../src/secrets/unnamed-text.ts'

const MB = 1024 * 1024
const piecesOf = (bytes: Buffer, size: number) =>
  Array.from({length: Math.ceil(bytes.length / size)}, (_, at) => bytes.subarray(at * size, (at + 1) * size))

const ownRules = {
  scan(text: string) {
    const rule = {id: 'acme', severity: 'high', title: 'Acme'} as never
    const matches = [...text.matchAll(/ACME-\d+/g)].map(({index}) => ({rule, start: index, end: index + 7}))
    return findingsOf(matches, text, '').map((finding) => ({finding}))
  },
}

describe('a text that passes once', () => {
  it('keeps all that the excerpts of its findings need', async () => {
    const part = fc.oneof(
      fc.constantFrom('github-personal-token', 'private-key').map((rule) => ` ${fakeSecretLine(rule)} `),
      fc.tuple(fc.constantFrom('a; ', '中🔑 '), fc.nat(300)).map(([unit, count]) => unit.repeat(count)),
      fc.constantFrom('ACME-12 ', '\n', '\r\n', 'let é = 1\n'.repeat(3000)),
    )
    const property = fc.asyncProperty(fc.array(part, {minLength: 10, maxLength: 30}), async (parts) => {
      const bytes = Buffer.from(parts.join(''))
      const scan = new TextScan({readAs: 'a.txt', ownRules}, Buffer.alloc(LOOK_AHEAD + 2 * LOOK_BEHIND))
      scan.open({linesBefore: 0})
      scan.write(bytes)
      scan.end()
      const {findings} = scan
      const placesOf = (found: ReportedFinding[]) => found.map(({line, column, endColumn}) => [line, column, endColumn])
      expect(placesOf(findings.filter(({scanner}) => scanner === 'custom'))).to.eql(
        placesOf(ownRules.scan(parts.join('')).map(({finding}) => finding)),
      )
      const [kept, whole] = [textWith(scan.fragments), [bytes]].map((chunks) => readExcerpts(findings, () => chunks))
      expect([...(await kept!).values()]).to.eql([...(await whole!).values()])
    })
    await fc.assert(property, {seed: 1, numRuns: 40})
  })

  it('is known by how it starts', () => {
    const names = {
      'export A=1\nb=2\n': 'input.env',
      'apiVersion: v1\nkind: Secret\n': 'input.yaml',
      'db:\n  user: app\n': 'input.yaml',
      '12:00:01 INFO connecting with user=app\n': 'input.conf',
      'import os\nkey = other\nprint(key)\n': 'input',
      '{\n  "a": 1\n}': 'input.json',
    }
    for (const [text, name] of Object.entries(names)) expect(likelyName(text), text).to.equal(name)
  })

  it('splits a diff in the same way wherever a read ends', () => {
    const long = 'x'.repeat(9000)
    const diff = `note\n--- a/é\n+++ b/é\t2020\n@@ -1 +1 @@\n-${long}\n+b\ndiff -u\n--- a/gone\n+++ /dev/null\n-c`
    for (const size of [1, 7, 5000, 99_999]) {
      const sections: unknown[][] = []
      const splitter = new DiffSections({
        open: ({file, linesBefore}) => sections.push([file, linesBefore, '']),
        write: (bytes) => (sections.at(-1)![2] += Buffer.from(bytes).toString('latin1')),
      })
      for (const piece of piecesOf(Buffer.from(diff), size)) splitter.write(piece)
      splitter.end()
      expect(sections.filter(([file]) => file)).to.eql([
        ['é', 3, `@ -1 +1 @@\n${long}\nb\n`],
        ['gone', 9, 'c'],
      ])
    }
  })
})

describe('an archive', () => {
  it('gives the same tar members wherever a read ends, and whichever are left unread', async () => {
    const sizes = fc.array(fc.tuple(fc.oneof(fc.constantFrom(0, 512), fc.nat(70_000)), fc.boolean()), {maxLength: 8})
    const property = fc.asyncProperty(sizes, fc.integer({min: 300, max: 99_999}), async (members, pieceBytes) => {
      const bytes = tar(Object.fromEntries(members.map(([size], index) => [index, 'x'.repeat(size)])))
      const read: number[] = []
      for await (const {name, content} of tarMembers(piecesOf(bytes, pieceBytes), true)) {
        let size = 0
        if (members[Number(name)]![1]) for await (const chunk of content) size += chunk.length
        read.push(size)
      }
      expect(read).to.eql(members.map(([size, isRead]) => (isRead ? size : 0)))
    })
    await fc.assert(property, {seed: 1, numRuns: 60})
  })

  it('may expand as an image does, but not as a bomb does', () => {
    const expandBy = (ratio: number) => () => {
      const budget = new Budget({})
      for (let read = 0; read < 1000; read++) {
        budget.read(MB)
        budget.expand(ratio * MB)
      }
    }
    expect(expandBy(10)).not.to.throw()
    expect(expandBy(1000)).to.throw(LimitReached, '356 MB')
    expect(() => new Budget({}).expectEntries(500_001)).to.throw(LimitReached, '500,000 entries')
  })
})

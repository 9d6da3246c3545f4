import {lines} from '@terminal221b/contracts'
import {paint} from '@terminal221b/kit/terminal'
import {expect} from 'chai'
import fc from 'fast-check'
import {MarkdownStream} from '../src/markdown/stream.ts'

const SAMPLE = `# Findings

The **session store, which is shared by all workers,** keeps \`max_age\` in [the config](https://example.com/c) and *never* checks it again.

1. First, with a line that is long enough to need wrapping at forty columns.
   - nested \`a * b\`

2. Second

| File | Problem |
|---|---|
| a.py | a description that is much too long for its column |

\`\`\`diff
-old | x

+new
\`\`\`

> Quoted 日本語
> text

- [x] done
`

function render(pieces: string[], colour = false) {
  const stream = new MarkdownStream(40)
  return paint(lines([...pieces.flatMap((piece) => stream.push(piece)), ...stream.end()]), colour)
}

describe('Markdown for a terminal', () => {
  it('wraps prose, indents lists, fits tables and shows where links lead', () => {
    expect(render([SAMPLE])).to.equal(`Findings

The session store, which is shared by
all workers, keeps max_age in the config
(https://example.com/c) and never checks
it again.

1. First, with a line that is long
   enough to need wrapping at forty
   columns.
   • nested a * b
2. Second

File  Problem
────  ──────────────────────────────────
a.py  a description that is much too
      long for its column

  -old | x
  
  +new

│ Quoted 日本語
│ text

• [x] done
`)
  })

  it('shows the same however the text is cut into pieces, with either line ending', () => {
    const whole = render([SAMPLE], true)
    const cutting = fc.property(fc.infiniteStream(fc.integer({min: 1, max: 20})), fc.boolean(), (sizes, crlf) => {
      const pieces = []
      for (let rest = crlf ? SAMPLE.replaceAll('\n', '\r\n') : SAMPLE; rest; rest = rest.slice(pieces.at(-1).length)) {
        pieces.push(rest.slice(0, sizes.next().value))
      }
      expect(render(pieces, true)).to.equal(whole)
    })
    fc.assert(cutting, {seed: 221, numRuns: 100})
  })

  it('gives out the first rows of a long paragraph before it ends', () => {
    expect(new MarkdownStream(40).push('word '.repeat(30))).to.have.length(3)
  })
})

import {createRequire} from 'node:module'
import type {Text} from '@terminal221b/contracts'
import {expect} from 'chai'
import fc from 'fast-check'
import {Highlighter} from '../src/markdown/highlight.ts'
import {BY_NAME} from '../src/markdown/languages.ts'
import {MarkdownStream} from '../src/markdown/stream.ts'
import {diffRows} from '../src/ui/transcript/diff.ts'

const shown = (text: Text, mark = (style, inner) => `${style}(${inner})`) =>
  typeof text === 'string'
    ? text
    : 'style' in text
      ? mark(text.style, shown(text.text, mark))
      : text.map((part) => shown(part, mark)).join('')
const plain = (text: Text) => shown(text, (_, inner) => inner)
/** With time to spare on a busy machine. */
const patient = () => new Highlighter(10_000)
const marked = (language: string, code: string) =>
  patient()
    .whole(language, code.split('\n'))
    .map((row) => shown(row))

describe('highlighting', () => {
  it('carries strings and comments from line to line', () => {
    expect(marked('py', 'x = """if\n\nelse""" # no\nif f(1)')).to.eql([
      'x = green("""if)',
      '',
      'green(else""") dim(# no)',
      'magenta(if) blue(f)(yellow(1))',
    ])
    expect(marked('ts', '/* a\nb */ a.new')).to.eql(['dim(/* a)', 'dim(b */) a.new'])
    expect(marked('js', '`a\nif ${null}`')).to.eql(['green(`a)', 'green(if ${)yellow(null)green(}`)'])
    expect(marked('html', '<!-- a\n<b> --><i>')).to.eql(['dim(<!-- a)', 'dim(<b> -->)<blue(i)>'])
  })

  it('is not misled by lifetimes, addresses, shell variables or dots', () => {
    expect(marked('rust', "&'a x, &'b y")).to.eql(["&'a x, &'b y"])
    expect(marked('yaml', 'url: http://h/#a')).to.eql(['blue(url): http://h/#a'])
    expect(marked('sh', 'echo $#')).to.eql(['cyan(echo) $#'])
    expect(marked('go', 'a.b')).to.eql(['a.b'])
  })

  it('tells keys from values, and knows the languages that have no parser of their own', () => {
    expect(marked('JSON', '{"a": "b"}')).to.eql(['{blue("a"): green("b")}'])
    expect(marked('toml', 'a = 1')).to.eql(['blue(a) = yellow(1)'])
    expect(marked('php', 'echo $a; # b')).to.eql(['magenta(echo) $a; dim(# b)'])
    expect(marked('sol', 'uint256 public a;')).to.eql(['cyan(uint256) magenta(public) a;'])
    expect(marked('tf', 'resource "a" {} # b')).to.eql(['magenta(resource) green("a") {} dim(# b)'])
  })

  it('gives no rows for a language that it does not know', () => {
    for (const name of ['cobol', '', 'constructor']) expect(marked(name, 'a')).to.eql([])
  })

  it('keeps every character, in every language', () => {
    const pieces = [...'\'"`\\/*#<>(){}[]$@%:;=-.,& \t\ra1é😀\x1b\u2028', '/*', '"""', '${', 'constructor', '__proto__']
    const lines = fc.array(fc.string({unit: fc.constantFrom(...pieces), maxLength: 12}), {maxLength: 4})
    for (const name of BY_NAME.keys()) {
      const property = fc.property(lines, (code) => void expect(patient().whole(name, code).map(plain)).to.eql(code))
      fc.assert(property, {seed: 221, numRuns: 20})
    }
  })

  it('colours blocks that arrive a character at a time as it would colour them whole', () => {
    const blocks = ['a = `b\n${f(1)} if\n` /* c\n*/ if (d) {}', 'a = `b\n`\nif (d) {}']
    const highlighter = patient()
    for (let end = 1; end <= blocks[0].length; end++) {
      for (const lines of blocks.map((code) => code.slice(0, end).split('\n')))
        expect(highlighter.growing('js', lines)).to.eql(patient().whole('js', lines))
    }
  })

  it('leaves a huge line plain, and goes on', () => {
    const huge = '"a" '.repeat(250_000)
    expect(marked('js', `${huge}\nif`)).to.eql([huge, 'magenta(if)'])
  })

  it('stops when its time is spent, and keeps the rows that it has', () => {
    // Erlang's parser tries every length of operator at each `-`, which would take hours.
    const lines = ['% a', ...Array(100_000).fill('--'.repeat(1000))]
    const highlighter = new Highlighter()
    const rows = highlighter.growing('erlang', lines)
    expect(rows.length).to.be.within(1, lines.length - 1)
    expect(highlighter.whole('js', ['if'])).to.eql([])
  })

  it("colours a diff's new side, whatever a removed line opened", () => {
    const diff = 'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n-"""\n+pass\n return\n'
    const tones = diffRows(diff, 40).map((row) => row.find(({text}) => /["a-z]/.test(text))!.tones)
    expect(tones.map((each) => each.find((tone) => ['red', 'green', 'magenta'].includes(tone)))).to.eql([
      'red',
      'magenta',
      'magenta',
    ])
  })

  it('loads its parsers only for code that names a language', () => {
    const require = createRequire(new URL('../src/markdown/highlight.ts', import.meta.url))
    const file = require.resolve('#languages')
    const loads = (markdown) => {
      Reflect.deleteProperty(require.cache, file)
      new MarkdownStream(80).push(markdown)
      return file in require.cache
    }
    expect(['Some `words`.\n', '```\na\n```\n', '```py\na\n```\n'].map(loads)).to.eql([false, false, true])
  })
})

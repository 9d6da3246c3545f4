import {expect} from 'chai'
import {typeOfPath} from '../../src/code/languages.ts'
import {callAt} from '../../src/fixes/calls.ts'
import {dialectOf} from '../../src/fixes/languages/index.ts'
import {piecesOf} from '../../src/fixes/pieces.ts'
import {type Edit, SourceFile} from '../../src/fixes/source-file.ts'
import {withoutUnusedImports} from '../../src/fixes/unused-imports.ts'
import {valueOf} from '../../src/fixes/variables.ts'

const open = (path: string, text: string) => SourceFile.of(path, typeOfPath(path)!, text)
const spanOf = ({text}: SourceFile, word: string) => ({
  start: text.lastIndexOf(word),
  end: text.lastIndexOf(word) + word.length,
})
const edited = ({text}: SourceFile, edits: readonly Edit[]) =>
  edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text)

describe('the pieces of a string', () => {
  const inFunction = (path: string, body: string) =>
    ({'a.go': `package a\nfunc f() { ${body} }`, 'A.java': `class A { void f() { ${body}; } }`})[path] ?? body

  for (const [path, code, expected] of [
    ['a.js', "sink('a\\'' + x + `b${y}`)", "a'<x>b<y>"],
    ['a.js', "sink(x + 1 + 'a')", '<x + 1>a'],
    ['a.ts', "function f(x: string) { const q = 'a' + x; return () => sink(q) }", 'a<x>'],
    ['a.js', "function f(q) { q = 'a'; sink(q) }", '<q>'],
    ['a.py', 'sink(f"a{{{x!r}" "b")', 'a{<x!r>b'],
    ['a.py', 'sink("%s%% %d" % (x, y))', '<x>% <yd>'],
    ['a.js', "function g() { const q = 'a' }\nfunction f(o) { const {q} = o; sink(q) }", '<q>'],
    ['a.py', 'q = "a"\ndef f(all):\n    for q in all:\n        sink(q)', '<q>'],
    ['a.py', 'sink("%(n)s" % {"n": x})', '<x>'],
    ['a.py', 'q = "{1}{n}{0}".format(x, y, n=z)\nsink(q)', '<y><z><x>'],
    ['a.py', 'sink("%s %s" % pair)', '<"%s %s" % pair>'],
    ['A.java', 'String q = String.format("%2$s%n", x, y); sink(q + "b")', '<q>b'],
    ['A.java', 'String q = "a%s".formatted(x); sink(q)', 'a<x>'],
    ['a.go', 'q := fmt.Sprintf(`\\n%v %q`, x, y); sink(q)', '\\n<x> <yq>'],
  ] as const) {
    it(`reads ${code}`, async () => {
      const file = await open(path, inFunction(path, code))
      const pieces = piecesOf(file, valueOf(file, callAt(file, spanOf(file, 'sink'))!.args[0]!))
      expect(
        pieces.map((each) => (each.kind === 'text' ? each.value : `<${each.value.text}${each.format}>`)).join(''),
      ).to.equal(expected)
    })
  }
})

describe('an import that a fix needs', () => {
  for (const [path, module, member, before, name, after] of [
    ['a.js', 'path', undefined, "'use strict'\nf()\n", 'path', "'use strict'\nconst path = require('path')\nf()\n"],
    [
      'a.js',
      'path',
      undefined,
      'var path = "a";\n',
      'nodePath',
      'var nodePath = require("path");\n\nvar path = "a";\n',
    ],
    ['a.mjs', 'path', 'sep', "import {join} from 'node:path'\n", 'sep', "import {sep, join} from 'node:path'\n"],
    ['a.js', 'path', 'sep', "const p = require('path')\n", 'p.sep', "const p = require('path')\n"],
    [
      'a.ts',
      'path',
      undefined,
      "import a from 'a';\r\n",
      'path',
      "import a from 'a';\r\nimport * as path from 'path';\r\n",
    ],
    ['a.py', 'shlex', undefined, 'import os\nimport sys\n', 'shlex', 'import os\nimport shlex\nimport sys\n'],
    ['a.py', 'os', undefined, '"""Doc."""\nf()\n', 'os', '"""Doc."""\n\nimport os\nf()\n'],
    [
      'a.py',
      'html',
      undefined,
      'import html\ndef f(html): pass\n',
      '_html',
      'import html\nimport html as _html\ndef f(html): pass\n',
    ],
    [
      'A.java',
      'java.util.List',
      undefined,
      'package a;\n\nclass A {}\n',
      'List',
      'package a;\n\nimport java.util.List;\n\nclass A {}\n',
    ],
    ['A.java', 'java.util.List', undefined, 'import java.awt.List;\n', 'java.util.List', 'import java.awt.List;\n'],
    [
      'a.go',
      'html',
      'Escape',
      'package a\nimport (\n\t"fmt"\n\t"os"\n)\n',
      'html.Escape',
      'package a\nimport (\n\t"fmt"\n\t"html"\n\t"os"\n)\n',
    ],
  ] as const) {
    it(`is ${name} in ${JSON.stringify(before)}`, async () => {
      const file = await open(path, before)
      const provided = dialectOf(file).imported(file, module, member)
      expect([provided.name, edited(file, provided.edits)]).to.deep.equal([name, after])
    })
  }

  it('takes the place of one that is left unused', async () => {
    const file = await open('a.js', "const {exec} = require('child_process')\nexec(a)\n")
    const {name, edits} = dialectOf(file).imported(file, 'child_process', 'execFile')
    const [repair] = withoutUnusedImports(
      [{summary: '', edits: [...edits, file.replace(spanOf(file, 'exec'), name)]}],
      [file],
    )
    expect(edited(file, repair!.edits)).to.equal("const {execFile} = require('child_process')\nexecFile(a)\n")
  })

  it('goes only with all the fixes that used it', async () => {
    const file = await open('a.go', 'package a\n\nimport "fmt"\n\nvar a, b = fmt.A, fmt.B\n')
    const repairs = ['fmt.A', 'fmt.B'].map((use) => ({summary: '', edits: [file.replace(spanOf(file, use), '1')]}))
    expect(withoutUnusedImports(repairs, [file]).map((repair) => repair!.edits[1]!.quorum)).to.deep.equal([2, 2])
    expect(withoutUnusedImports(repairs.slice(1), [file])[0]!.edits).to.have.length(1)
  })
})

describe('a helper that a fix adds', () => {
  for (const [path, define, before, after] of [
    [
      'a.js',
      (name: string) => `function ${name}() {\n  return 'a';\n}`,
      'if (a) {\n\tf("b")\n}',
      'if (a) {\n\tf("b")\n}\n\nfunction h() {\n\treturn "a"\n}\n',
    ],
    [
      'a.py',
      (name: string) => `def ${name}():\n  return "a"`,
      "import os\n\n# Go.\nf('b')\n",
      "import os\n\n\ndef h():\n    return 'a'\n\n\n# Go.\nf('b')\n",
    ],
    [
      'A.java',
      (name: string) => `static void ${name}() {}`,
      'class A {\n  int a;\n}\n',
      'class A {\n  int a;\n\n  static void h() {}\n}\n',
    ],
    ['my_db.go', (name: string) => `func ${name}() {}`, 'package a\n', 'package a\n\nfunc hMyDb() {}\n'],
  ] as const) {
    it(`is in the style of ${path}, and is added once`, async () => {
      const [file, again] = [await open(path, before), await open(path, after)]
      expect(edited(file, dialectOf(file).helper(file, 'h', define).edits)).to.equal(after)
      expect(dialectOf(again).helper(again, 'h', define).edits).to.deep.equal([])
    })
  }
})

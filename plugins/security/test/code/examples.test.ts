import {expect} from 'chai'
import type {Language} from '../../src/code/languages.ts'
import {CODE_RULES} from '../../src/code/rules/index.ts'
import {fixed, foundIn} from './support.ts'

const eachLine = (marker: string) => (code: string) => code.replace(/^/gm, `${marker} `)
const block = (code: string) => `/* ${code} */`
const quoted = (code: string) => JSON.stringify(code)

/** Ways to put code where it does not run. */
const INERT: Record<Language, ((code: string) => string)[]> = {
  javascript: [eachLine('//'), block, (code) => `const text = ${quoted(code)}`],
  python: [eachLine('#'), (code) => `text = '''\n${code}\n'''`],
  go: [eachLine('//'), block, (code) => `var text = ${quoted(code)}`],
  rust: [eachLine('//'), block, (code) => `const TEXT: &str = r##"${code}"##;`],
  java: [eachLine('//'), block, (code) => `String text = ${quoted(code)};`],
  shell: [eachLine('#'), (code) => `cat <<'END'\n${code}\nEND\n`],
  solidity: [eachLine('//'), block, (code) => `string constant TEXT = ${quoted(code)};`],
  dockerfile: [eachLine('#'), (code) => `COPY <<END /notes\n${code}\nEND\n`],
  workflow: [eachLine('#'), (code) => `name: ${quoted(code)}`],
  template: [(code) => `{# ${code} #}`, (code) => `{% raw %}${code}{% endraw %}`],
}

describe('built-in code rules', () => {
  it('have ids of their own and a CWE each', () => {
    expect(new Set(CODE_RULES.map(({id}) => id)).size).to.equal(CODE_RULES.length)
    for (const {cwe} of CODE_RULES) expect(cwe).to.match(/^CWE-\d+$/)
  })

  for (const {id, language, unsafe, safe, match = []} of CODE_RULES) {
    describe(id, () => {
      const ids = async (code: string) => (await foundIn(language, code)).map(({finding}) => finding.rule)

      it('reports its unsafe example', async () => {
        expect(await ids(unsafe)).to.deep.equal([id])
        expect(await ids(`${unsafe}\n`.replaceAll('\n', '\r\n'))).to.deep.equal([id])
      })

      it('passes its safe example, without the prefilters too', async () => {
        expect(await ids(safe)).to.deep.equal([])
        expect(await ids(`${INERT[language][0]!(unsafe)}\n${safe}`)).to.deep.equal([])
      })

      it('ignores comments and strings', async () => {
        for (const hide of INERT[language]) expect(await ids(hide(unsafe)), hide(unsafe)).to.deep.equal([])
      })

      if (match.some((matcher) => 'fix' in matcher)) {
        it('fixes the one into the other', async () => expect(await fixed(language, unsafe)).to.equal(safe))
      }
    })
  }
})

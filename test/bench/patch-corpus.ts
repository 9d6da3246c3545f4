import {readdirSync, readFileSync} from 'node:fs'
import {createRequire} from 'node:module'
import {dirname, join} from 'node:path'
import type {Random} from '../../plugins/patch/test/spoil.ts'

/** Source that the lockfile pins: JavaScript with tabs and with spaces, TypeScript and Markdown. */
const SOURCES = {eslint: 'lib', mocha: 'lib', ajv: 'lib', diff: '.'}

export function realFiles() {
  const require = createRequire(import.meta.url)
  return Object.entries(SOURCES).flatMap(([name, folder]) => {
    const root = join(dirname(require.resolve(`${name}/package.json`)), folder)
    const paths = readdirSync(root, {recursive: true, encoding: 'utf8'}).sort()
    return paths
      .filter((path) => (folder === '.' ? /^[^/]+\.md$/ : /\.[jt]s$/).test(path))
      .map((path) => ({path: `${name}/${path}`, text: readFileSync(join(root, path), 'utf8')}))
      .filter(({text}) => !text.includes('\r') && text.length > 1000 && text.length < 100_000)
  })
}

/** One to three edits at random lines: a line changed, lines removed, lines added, or lines wrapped in a block. */
export function edited(text: string, random: Random) {
  const lines = text.split('\n')
  const step = /^\t/m.test(text) ? '\t' : (/^(?: {4}| {2})(?=\S)/m.exec(text)?.[0] ?? '  ')
  for (let count = 1 + random(3); count > 0; count--) {
    const written = [...lines.keys()].filter((at) => lines[at].trim() !== '' && at < lines.length - 4)
    const at = written[random(written.length)]
    const [indent] = /^\s*/.exec(lines[at])!
    const size = 1 + random(3)
    const kind = random(4)
    if (kind === 0) lines[at] = lines[at].replace(/\w+|\S/, (word) => `${word}Checked`)
    if (kind === 1) lines.splice(at, size)
    if (kind === 2)
      lines.splice(at, 0, ...Array.from({length: size}, () => `${indent}assertValid(input${random(100)});`))
    if (kind === 3) {
      const inner = lines.slice(at, at + size).map((line) => line && step + line)
      lines.splice(at, size, `${indent}if (isEnabled) {`, ...inner, `${indent}}`)
    }
  }
  return lines.join('\n')
}

import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {expect} from 'chai'
import {marked, type Token} from 'marked'

const ROOT = join(import.meta.dirname, '../..')
const INDEXES = ['README.md', 'docs/README.md']

const plainText = (token: Token) =>
  'tokens' in token && token.tokens ? token.tokens.map(plainText).join('') : 'text' in token ? token.text : ''

/** A page's relative links, and the anchors that GitHub gives its headings. */
function outline(markdown: string) {
  const links: string[] = []
  const anchors = new Set<string>()
  marked.walkTokens(marked.lexer(markdown), (token) => {
    if ((token.type === 'link' || token.type === 'image') && !/^[a-z]+:/i.test(token.href)) links.push(token.href)
    if (token.type !== 'heading') return
    const slug = plainText(token)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-')
    let anchor = slug
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`
    anchors.add(anchor)
  })
  return {links, anchors}
}

function resolve(page: string, link: string) {
  const [file, anchor] = decodeURI(link).split('#')
  return {path: file ? join(dirname(page), file) : page, anchor}
}

describe('the docs', () => {
  const docs = readdirSync(join(ROOT, 'docs'), {recursive: true, encoding: 'utf8'})
    .filter((path) => path.endsWith('.md'))
    .map((path) => join('docs', path))
  const topLevel = readdirSync(ROOT).filter((path) => path.endsWith('.md'))
  const pages = new Map([...topLevel, ...docs].map((path) => [path, outline(readFileSync(join(ROOT, path), 'utf8'))]))

  it('are read for links and anchors as GitHub reads them', () => {
    const {links, anchors} = outline(
      '# The `--with` flag, [again](a.md)\n## Limits\n## Limits\n\n| A |\n|-|\n| ![b](b.svg) |\n\n' +
        '`[code](c.md)` [web](https://example.com)\n\n```sh\n# comment\n```\n',
    )
    expect(links).to.deep.equal(['a.md', 'b.svg'])
    expect([...anchors]).to.deep.equal(['the---with-flag-again', 'limits', 'limits-1'])
  })

  it('link only to files and headings that exist', () => {
    const broken = [...pages].flatMap(([page, {links}]) =>
      links
        .filter((link) => {
          const {path, anchor} = resolve(page, link)
          return anchor ? !pages.get(path)?.anchors.has(anchor) : !existsSync(join(ROOT, path))
        })
        .map((link) => `${page}: ${link}`),
    )
    expect(broken).to.deep.equal([])
  })

  it('are all listed in an index', () => {
    const listed = INDEXES.flatMap((index) => pages.get(index)?.links.map((link) => resolve(index, link).path) ?? [])
    expect(docs.filter((page) => !listed.includes(page))).to.deep.equal([])
  })
})

import {expect} from 'chai'
import {type DefaultTreeAdapterTypes, parse} from 'parse5'
import {needsPrograms} from '../../support/programs.ts'
import {APPLICATIONS} from './applications.ts'
import {allFixed, needsFrameworks, outputOf} from '../../../plugins/security/test/fixes/web/support.ts'

const [ORDINARY, AWKWARD] = ['Zoë 42', `"'><mark>&lt;`]
const LOCAL = [
  '/a/b?c=//d&e=f:g#h',
  '/',
  'next/page',
  '../up',
  '?sort=a.b',
  'http://site.test/from?a=1',
  'https://site.test/',
]
const ELSEWHERE = [
  ...['//other.test', '///other.test', '/\\other.test', '\\\\other.test', '/./\\other.test', '/a/../\\other.test'],
  ...[
    'https://other.test',
    'http:other.test',
    'javascript:mark()',
    'https://site.test.other.test/',
    'https://site.test@other.test/',
  ],
  ...['/\t/other.test', '/\n/other.test', ' //other.test', '\x01//other.test', 'ht\ttp://other.test'],
]
const INPUTS = {page: [ORDINARY, AWKWARD], go: [...LOCAL, ...ELSEWHERE], cookie: ['a'], session: ['plain', 'tls']}

/** A page's elements, and all its text and attributes' values. */
function read(node: DefaultTreeAdapterTypes.Node): {tags: string; text: string} {
  const inner = ('childNodes' in node ? node.childNodes : []).map(read)
  const own = 'attrs' in node ? node.attrs.map(({value}) => value) : 'value' in node ? [node.value] : []
  return {
    tags: [node.nodeName, ...inner.map(({tags}) => tags)].join(),
    text: [...own, ...inner.map(({text}) => text)].join(),
  }
}

const leaves = (location: string) =>
  ['http://site.test/go/', 'https://site.test/go/'].some(
    (base) => URL.canParse(location, base) && new URL(location, base).host !== 'site.test',
  )

for (const {name, files, programs, command} of APPLICATIONS) {
  describe(`the web fixes, under ${name}`, () => {
    needsPrograms(...programs)
    needsFrameworks()
    const routes = (kind: string) => [
      ...new Set(
        Object.values(files)
          .join()
          .match(new RegExp(`(?<=["']/?)${kind}/\\w+`, 'g')),
      ),
    ]
    const urlOf = (route: string, q: string) => `/${route}?q=${encodeURIComponent(q)}`
    const urls = Object.entries(INPUTS).flatMap(([kind, inputs]) =>
      routes(kind).flatMap((route) => inputs.map((q) => urlOf(route, q))),
    )
    let was: typeof now, now: (route: string, q: string) => {body: string; location: string; cookie: string}

    before(async () => {
      const run = async (sources: Record<string, string>) => {
        const answers = await outputOf({...sources, 'urls.txt': urls.join('\n')}, command)
        return (route: string, q: string) => {
          const [body, location, cookie] = answers[urls.indexOf(urlOf(route, q))]
          return {body, location, cookie}
        }
      }
      now = await run(await allFixed(files))
      was = await run(files)
    })

    for (const route of routes('page'))
      it(`shows what ${route} is given as text`, () => {
        expect(now(route, ORDINARY).body).to.equal(was(route, ORDINARY).body).and.include(ORDINARY)
        expect(read(parse(was(route, AWKWARD).body)).tags).to.include('mark')
        const {tags, text} = read(parse(now(route, AWKWARD).body))
        expect(tags).to.equal(read(parse(was(route, ORDINARY).body)).tags)
        expect(text).to.include(AWKWARD)
        expect(text).not.to.match(/&(amp|quot|gt|#\d+);/)
      })

    for (const route of routes('go'))
      it(`keeps ${route} on the site`, () => {
        for (const q of LOCAL) expect(now(route, q).location, q).to.equal(was(route, q).location).and.not.equal('')
        expect(ELSEWHERE.filter((q) => leaves(was(route, q).location))).to.have.length.above(4)
        expect(ELSEWHERE.filter((q) => leaves(now(route, q).location))).to.deep.equal([])
      })

    for (const route of routes('cookie'))
      it(`sets the flags of ${route}`, () => {
        expect(was(route, 'a').cookie).not.to.match(/secure|httponly|^$/i)
        expect(now(route, 'a').cookie).to.include('Secure')
        expect(now(route, 'a').cookie.includes('HttpOnly')).to.equal(route !== 'cookie/csrf')
      })

    for (const route of routes('session'))
      it(`makes ${route} Secure on HTTPS, and still sets it on HTTP`, () => {
        expect(was(route, 'tls').cookie).not.to.match(/secure|^$/i)
        expect(now(route, 'tls').cookie).to.match(/; secure/i)
        expect(now(route, 'plain').cookie).not.to.match(/secure|^$/i)
      })
  })
}

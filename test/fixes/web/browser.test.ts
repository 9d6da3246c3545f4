import {once} from 'node:events'
import {readFileSync} from 'node:fs'
import {createServer, type Server} from 'node:http'
import type {AddressInfo} from 'node:net'
import {join} from 'node:path'
import {expect} from 'chai'
import {type Browser, chromium, type Page} from 'playwright-core'
import {findProgram, needsPrograms} from '../../support/programs.ts'
import {allFixed, FRAMEWORKS, needsFrameworks} from '../../../plugins/security/test/fixes/web/support.ts'

const PAGE = `<!doctype html><meta charset="utf-8"><script src="/jquery.js"></script>
<p id="a"></p><p id="b"></p><p id="c"></p><p id="d"></p><p id="e"></p><p id="f"></p><p id="g"></p>
<script>
  const query = new URLSearchParams(location.search);
  const q = query.get('q');
  const user = JSON.parse(sessionStorage.user = JSON.stringify({name: q}));
  document.getElementById('a').innerHTML = 'Hello ' + q;
  document.getElementById('b').innerHTML = \`<b title="\${q}">\${user.name}</b>\`;
  document.getElementById('c').innerHTML += q;
  document.getElementById('d').insertAdjacentHTML('beforeend', [q].map((name) => '<i>' + name + '</i>').join(''));
  $('#e').html(q);
  $('#f').append('<i>' + q + '</i>');
  $('#g').append($('<i>', {html: q}));
  function go() {
    location.href = query.get('q');
  }
</script>
`

describe('the web fixes, in a browser', () => {
  needsPrograms('chromium')
  needsFrameworks()
  const servers: Server[] = []
  let browser: Browser, page: Page, site: string, other: string

  async function serve(files: Record<string, string>) {
    const server = createServer(({url = ''}, response) => {
      const type = url.endsWith('.js') ? 'text/javascript' : 'text/html'
      response.writeHead(200, {'content-type': type}).end(files[url.split('?')[0]!] ?? '')
    })
    servers.push(server)
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return `127.0.0.1:${(server.address() as AddressInfo).port}`
  }

  before(async () => {
    const jquery = readFileSync(join(FRAMEWORKS, 'node_modules/jquery/dist/jquery.min.js'), 'utf8')
    site = await serve({'/was': PAGE, '/now': (await allFixed({'a.html': PAGE}))['a.html']!, '/jquery.js': jquery})
    other = await serve({})
    browser = await chromium.launch({
      executablePath: findProgram('chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    })
    page = await browser.newPage()
  })
  after(async () => {
    await browser?.close()
    for (const server of servers) server.close()
  })

  const open = (version: string, q: string) => page.goto(`http://${site}/${version}?q=${encodeURIComponent(q)}`)
  async function shown(version: string, q: string) {
    await open(version, q)
    return {texts: await page.locator('p').allTextContents(), marks: await page.locator('p:has(mark)').count()}
  }
  async function destination(version: string, q: string) {
    await open(version, q)
    await Promise.all([page.waitForURL(({pathname}) => pathname !== `/${version}`), page.evaluate('setTimeout(go)')])
    return page.url()
  }

  it('shows data as text', async () => {
    const awkward = '"><mark>&lt;</mark>'
    expect(await shown('now', 'Zoë')).to.deep.equal(await shown('was', 'Zoë'))
    expect((await shown('was', awkward)).marks).to.equal(7)
    expect(await shown('now', awkward)).to.deep.equal({
      texts: [`Hello ${awkward}`, ...Array(6).fill(awkward)],
      marks: 0,
    })
  })

  it('goes only to pages of the site', async () => {
    for (const q of ['/a?b=c#d', `http://${site}/a?b=c#d`])
      expect(await destination('now', q)).to.equal(`http://${site}/a?b=c#d`)
    for (const q of [`/\\${other}`, ` /\t/${other}`, `javascript:location='//${other}'`]) {
      expect(await destination('was', q)).to.equal(`http://${other}/`)
      expect(await destination('now', q)).to.equal(`http://${site}/`)
    }
  })
})

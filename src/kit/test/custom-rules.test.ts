import {expect} from 'chai'
import {COUNTERPARTS, corresponds} from '../src/private/secrets/custom/gitleaks/default-rules.ts'
import {SECRET_RULES} from '../src/private/secrets/rules.ts'
import {loadCustomRules} from '../src/private/secrets/custom/load.ts'
import {redactionFinder, usableUserRules} from '../src/private/secrets/custom/redaction.ts'
import {Project} from '../../../test/support/cli.ts'
import {LocalWorkspace} from '../src/private/workspace/local-workspace.ts'

const BADGE = {id: 'badge', message: 'Badge', kind: 'secret', keyword: 'badge_', regex: 'badge_[0-9]{8}'} as const

async function load(rules: object[], files = {}) {
  const warnings: string[] = []
  const workspace = new LocalWorkspace(new Project(files).root, new AbortController().signal)
  const terminal = {warn: (message: string) => warnings.push(message)}
  const loaded = await loadCustomRules({config: {security: {rules}}, workspace, terminal} as never)
  const masked = (text: string, path = '') => loaded!.find(text, path).map(({start, end}) => text.slice(start, end))
  return {loaded, masked, warnings}
}

describe("users' own rules in redaction", () => {
  it('are absent without a secret rule', async () => {
    expect((await load([{...BADGE, kind: 'code'}])).loaded).to.equal(undefined)
  })

  it('find their values in any text, whatever their language', async () => {
    const {masked, warnings} = await load([{...BADGE, language: 'go'}])
    expect(masked('é badge_40719263 badge_1\r\n')).to.deep.equal(['badge_40719263'])
    expect(warnings).to.deep.equal([])
  })

  it('name each rule that cannot redact, and keep the rest', async () => {
    const pattern = {id: 'login', message: 'Login', kind: 'secret', language: 'python', pattern: 'login($A)'}
    const {masked, warnings} = await load([
      {...BADGE, id: 'ahead', regex: 'a(?=b)'},
      pattern,
      {...BADGE, id: 'all', keyword: 'the', regex: '.+'},
      BADGE,
    ])
    expect(masked('badge_40719263')).to.have.length(1)
    expect(warnings.map((text) => /rule (\w+) .* is not redacted/.exec(text)?.[1])).to.deep.equal([
      'ahead',
      'login',
      'all',
    ])
  })

  it('come from .gitleaks.toml too, with no allowlist, in CRLF text and in text from no file', async () => {
    const config = String.raw`
      allowlist = {paths = ['.'], stopwords = ['1']}
      rules = [
        {id = 'named', regex = 'door=(\d+)', secretGroup = 1, path = 'ini$', keywords = ['door']},
        {id = 'prefix', regex = '(AK|BK)\d{6}'},
        {id = 'group', regex = '(?m)gate=(.+)$'},
        {id = 'broad', regex = '.+', path = 'pem$'},
        {id = 'ahead', regex = 'a(?=b)'},
      ]`
    const {masked, warnings} = await load([], {'.gitleaks.toml': config})
    const text = '\r\n\r\ndoor=12 AK123456\r\ngate=12345678\r\n'
    expect(masked(text)).to.deep.equal(['12', 'AK123456', 'gate=12345678', '12345678'])
    expect(masked('door=12', 'a.txt')).to.deep.equal([])
    expect(warnings.join()).to.match(/rule ahead cannot be used.*missing from redaction/)
  })

  it('are absent where .gitleaks.toml has only allowlists, and it is named if it is not TOML', async () => {
    expect(await load([], {'.gitleaks.toml': 'allowlist.paths = ["a"]'})).to.deep.include({
      loaded: undefined,
      warnings: [],
    })
    expect((await load([], {'.gitleaks.toml': '\n[[rules'})).warnings.join()).to.include('not valid TOML at line 2')
  })

  it('stop a slow rule, say so, and mask the lines of its keyword', () => {
    const warnings: string[] = []
    const warn = (message: string) => void warnings.push(message)
    const slow = {...BADGE, id: 'slow', keyword: 'door_', regex: '(a?){500}a*b|a'}
    const find = redactionFinder(usableUserRules([slow, BADGE], warn), warn, 300)
    expect(find(`door_${'a'.repeat(500)}\n`.repeat(50), '')).to.have.length(50)
    expect(warnings.join()).to.match(/^The rule slow in security.rules takes too long/)
    expect(find('plain\nx door_1 y\nbadge_40719263 z', '').map(({start, end}) => [start, end])).to.deep.equal([
      [6, 16],
      [17, 31],
    ])
  })
})

describe("Gitleaks' default rules", () => {
  it('correspond to rules that we have', () => {
    expect(SECRET_RULES.map(({id}) => id)).to.include.members(Object.values(COUNTERPARTS).flat())
  })

  it("for a public value stand for none of the vendor's secrets", () => {
    expect(corresponds('mapbox-api-token', 'mapbox-secret-token', 'MAPBOX=')).to.equal(false)
    expect(corresponds('asana-client-id', 'generic-secret', 'ASANA_TOKEN=')).to.equal(false)
    expect(corresponds('asana-client-secret', 'generic-secret', 'ASANA_TOKEN=')).to.equal(true)
    expect(corresponds('asana-client-secret', 'generic-secret', 'TOKEN=')).to.equal(false)
  })
})

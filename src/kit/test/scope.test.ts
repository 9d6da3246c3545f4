import {normaliseAsset, parseScope} from '@terminal221b/kit/scope'
import {expect} from 'chai'
import fc from 'fast-check'
import {checkScope} from '../../../plugins/security/src/check-scope.ts'

const HOST = 'https://shop.example.invalid'
const MANIFEST = {version: 1, program: 'shop', policyUrl: `${HOST}/rules`, inScope: [`${HOST}/shop`]}
const scope = (fields: object) => parseScope({...MANIFEST, ...fields}, 'scope.json')

describe('a scope manifest', () => {
  it('is written back in serialised form', () => {
    const parsed = scope({
      program: ' shop\n',
      policyUrl: 'HTTPS://Shop.Example.Invalid',
      inScope: [`${HOST}:443/`, 'https://intranet/a/../B/', 'https://bücher.invalid:8443'],
      outOfScope: [HOST, `${HOST}/a b/`],
    })
    expect(parsed).to.deep.equal({
      version: 1,
      program: 'shop',
      policyUrl: `${HOST}/`,
      inScope: [HOST, 'https://intranet/B/', 'https://xn--bcher-kva.invalid:8443'],
      outOfScope: [`${HOST}/`, `${HOST}/a%20b/`],
    })
    expect(parseScope(parsed, 'again')).to.deep.equal(parsed)
    expect(scope({})).to.deep.equal(MANIFEST)
  })

  const refused: [object, string][] = [
    [{version: 2}, 'version must be 1'],
    [{program: ' \t'}, 'program must not be blank'],
    [{inScope: []}, 'inScope must'],
    [{outOfScope: null}, 'outOfScope must be array'],
    [{outofScope: []}, 'did you mean outOfScope'],
    [{policyUrl: ''}, 'policyUrl is not an absolute URL'],
    [{inScope: [HOST, 'https://*.example.invalid']}, 'inScope[1] has a wildcard'],
    [{inScope: ['http://shop.example.invalid']}, 'inScope[0] does not start with https://'],
    [{inScope: ['https://me@shop.example.invalid']}, 'has a user name or password'],
    [{outOfScope: [`${HOST}/a?`]}, 'outOfScope[0] has a query'],
    [{outOfScope: [`${HOST}/a#b`]}, 'has a fragment'],
  ]
  for (const [fields, message] of refused) {
    it(`is refused with ${JSON.stringify(fields)}`, () => expect(() => scope(fields)).to.throw(message))
  }
})

describe('an asset', () => {
  it('is exact once parsed, without trailing slashes', () => {
    expect(normaliseAsset('HTTPS://Bücher.invalid:443/a/../Cart//')).to.deep.equal({
      status: 'exact',
      canonical: 'https://xn--bcher-kva.invalid/Cart',
    })
  })

  it('is judged alike however many came before it', () => {
    const statuses = Array.from({length: 50_000}, () => normaliseAsset('https://bücher.invalid/cart').status)
    expect([...new Set(statuses)]).to.deep.equal(['exact'])
  })

  it('is a wildcard before anything else', () => {
    expect(normaliseAsset('*.example.invalid?')).to.deep.equal({status: 'wildcard', pattern: '*.example.invalid?'})
  })

  it('is otherwise ambiguous', () => {
    const partial = ['shop.example.invalid/a', 'http://a.invalid/a', 'https://me@a.invalid/a', 'https://intranet/a']
    for (const input of [...partial, HOST, `${HOST}///`, `${HOST}/a/..`, `${HOST}/a?`, `${HOST}/a#`]) {
      expect(normaliseAsset(input).status, input).to.equal('ambiguous')
    }
  })
})

describe('coverage', () => {
  const cases: [inScope: string, outOfScope: string | undefined, asset: string, status: string][] = [
    ['/shop', undefined, '/shop', 'in_scope'],
    ['/shop', undefined, '/shop/cart', 'in_scope'],
    ['/shop', undefined, '/shop-old', 'not_listed'],
    ['/shop', undefined, '/Shop', 'not_listed'],
    ['/shop', undefined, '/%73hop', 'not_listed'],
    ['/shop', undefined, '/shop/%2e%2e/admin', 'not_listed'],
    ['/shop/', undefined, '/shop/cart', 'in_scope'],
    ['/shop/', undefined, '/shop', 'not_listed'],
    ['', undefined, '/anything', 'in_scope'],
    ['', undefined, ':8443/anything', 'not_listed'],
    ['', undefined, '.other.invalid/anything', 'not_listed'],
    ['/shop', '/shop/admin/', '/shop/admin', 'excluded'],
    ['/shop', '/shop/admin//', '/shop/x/../admin/users', 'excluded'],
    ['/shop', '/shop/admin', '/shop/administrator', 'in_scope'],
    ['/shop/cart', '', '/shop/cart', 'excluded'],
  ]
  for (const [listed, excluded, asset, status] of cases) {
    it(`of ${asset} by "${listed}" less "${excluded ?? 'nothing'}" is ${status}`, () => {
      const manifest = scope({inScope: [HOST + listed], outOfScope: excluded === undefined ? [] : [HOST + excluded]})
      expect(checkScope(manifest, HOST + asset)).to.include({status, inScope: status === 'in_scope'})
    })
  }

  it('agrees with comparing hosts and then path segments', () => {
    const place = (minLength: number) =>
      fc.tuple(
        fc.constantFrom('a.invalid', 'b.a.invalid', 'a.invalid:8443'),
        fc.array(fc.constantFrom('a', 'ab', 'A'), {minLength, maxLength: 3}),
      )
    type Place = [string, string[]]
    const url = ([host, steps]: Place) => `https://${[host, ...steps].join('/')}`
    const property = fc.property(place(0), place(0), place(1), (listed, excluded, asset) => {
      const covers = ([host, steps]: Place) => host === asset[0] && steps.every((step, at) => step === asset[1][at])
      const {inScope} = checkScope(scope({inScope: [url(listed)], outOfScope: [url(excluded)]}), url(asset))
      return inScope === (covers(listed) && !covers(excluded))
    })
    fc.assert(property, {seed: 221, numRuns: 2000})
  })
})

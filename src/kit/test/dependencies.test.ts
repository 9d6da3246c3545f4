import {expect} from 'chai'
import {cargoDependencies} from '../src/private/dependencies/cargo.ts'
import {requirementsIn} from '../src/private/dependencies/requirements.ts'
import {tomlStrings} from '../src/private/dependencies/toml.ts'
import {compareVersions} from '../src/private/dependencies/versions.ts'

describe('lists of dependencies', () => {
  it('orders versions as their ecosystems do', () => {
    const orders = [
      '0.9.0 1.0.0-0 1.0.0-alpha 1.0.0-alpha.2 1.0.0-alpha.10 1.0.0-beta 1.0.0-rc.1 1.0.0 1.2.0 1.10.0',
      '1.0.dev1 1.0a1 1.0b2 1.0rc1 1.0 1.0.post1 1.0.1 2023.7.22 1!0.1',
      'v0.0.0-20200101000000-abcdef v0.0.0-20210101000000-012345 v0.1.0 v2.0.0+incompatible',
      '5.3.0-M1 5.3.0-RC1 5.3.0.RELEASE 5.3.0.1 31.1-jre 32.0.0',
    ]
    for (const order of orders.map((row) => row.split(' ')))
      expect(order.toReversed().sort(compareVersions)).to.deep.equal(order)
    expect([compareVersions('1.0', '1.0.0'), compareVersions('v1.0.0+build', '1.0.0')]).to.deep.equal([0, 0])
  })

  it("finds TOML's strings with their keys and places", () => {
    const text = `a.b = 'x' # "no"\r\nn = 1.5\n[t."u.v"]\nlist = [\n 1, ["y"], {k = "z#"}, """w\n[no]""",\n]\n[[p]]\nq = ""\n[[p]]\nq = "\\""`
    const strings = tomlStrings(text)
    expect(strings.map(({path, value}) => `${path.join('/')}=${value}`)).to.deep.equal([
      ...['a/b=x', 't/u.v/list=y', 't/u.v/list/k=z#', 't/u.v/list=w\n[no]', 'p/0/q=', 'p/1/q=\\"'],
    ])
    expect(strings.every(({value, start}) => text.startsWith(value, start))).to.equal(true)
  })

  it("finds a crate's requirement in every kind of table", () => {
    const manifest = `[workspace.dependencies]\na = "1"\n[target.'cfg(unix)'.dev-dependencies.b]\nversion = "2"\npackage = "c"\n[dependencies]\nd = {path = "d", version = "3"}\ne.version = "4"\n`
    const found = cargoDependencies(manifest).map(({name, requirement}) => `${name} ${requirement?.value}`)
    expect(found).to.deep.equal(['a 1', 'c 2', 'd undefined', 'e 4'])
  })

  it('tells requirements from paths, addresses and markers', () => {
    const text =
      'a[x,y] (<2, >=1.1) # b==1\nc; python_version >= "3"\nd==1.*\ne @ https://x.test/e.zip\n./f\ng.tar.gz\n-e .\n'
    const {requirements, others} = requirementsIn('requirements.txt', text)
    expect(requirements.map(({name, floor}) => `${name} ${floor?.version}`)).to.deep.equal([
      'a 1.1',
      'c undefined',
      'd 1',
    ])
    expect(others).to.have.length(4)
  })
})

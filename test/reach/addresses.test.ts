import {expect} from 'chai'
import {isPlainlyPrivate, isPublicAddress} from '../../src/kit/src/private/network/addresses.ts'
import {isListed, staysOnHost} from '../../plugins/chat/src/web/hosts.ts'

// Strings only: nothing here is looked up or contacted.
describe('web addresses', () => {
  it('takes only global unicast addresses for public', () => {
    const special = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.0.9 168.63.129.16 169.254.169.254
      172.16.0.1 172.31.255.255 192.0.0.8 192.0.2.1 192.168.1.1 198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1
      255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1
      2002:7f00:1:: fc00::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 4000::1 example.com 1.2.3 0x7f.1`
    expect([...special.split(/\s+/), ''].filter(isPublicAddress)).to.eql([])
    const ordinary =
      '1.1.1.1 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101'
    expect(ordinary.split(' ').filter((address) => !isPublicAddress(address))).to.eql([])
  })

  it('sees through every spelling of a host', () => {
    const isPrivate = (host: string) => isPlainlyPrivate(new URL(`http://${host}/`).hostname)
    const spellings =
      '2130706433 0x7f.1 017700000001 127.1 127.0.0.1. １２７.0.0.1 0 [::1] [::ffff:10.0.0.1] LOCALHOST localhost. a.localhost'
    expect(spellings.split(' ').filter((host) => !isPrivate(host))).to.eql([])
    expect(['example.com', 'notlocalhost', '1.1.1.1'].filter(isPrivate)).to.eql([])
  })

  it('matches a listed host exactly, port included', () => {
    const listed = (url: string) =>
      isListed(new URL(url), ['Example.com', '*.example.org', 'a.test:8080', 'b.test:443', '[::1]:3000'])
    const yes = [
      'https://example.com/a',
      'http://example.com',
      'https://a.b.example.org',
      'http://a.test:8080',
      'https://b.test',
      'http://[::1]:3000',
    ]
    const no = [
      'https://example.com:8443',
      'https://example.com.test',
      'https://example.com@c.test',
      'https://myexample.org',
      'https://example.org',
      'http://a.test',
      'http://b.test',
    ]
    expect([...yes, ...no].filter(listed)).to.eql(yes)
  })

  it('lets an approval follow a redirect only on the same host', () => {
    const stays = (from: string, to: string) => staysOnHost(new URL(from), new URL(to))
    expect([stays('https://a.test/x', 'https://a.test/y'), stays('http://a.test', 'https://a.test')]).to.eql([
      true,
      true,
    ])
    for (const to of ['http://a.test', 'https://www.a.test', 'https://a.test:8443'])
      expect(stays('https://a.test', to), to).to.equal(false)
  })
})

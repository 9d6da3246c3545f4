import {isIP} from 'node:net'
import ipaddr from 'ipaddr.js'

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3')
/** On a network with only IPv6, every IPv4 host appears in this range. */
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96')
/** Azure gives its machines their configuration at an address from the public space. */
const AZURE_PLATFORM = '168.63.129.16'

/** False for loopback, private, link-local and every other special range, and for whatever is not an IP address. */
export function isPublicAddress(text: string): boolean {
  if (!isIP(text) || !ipaddr.isValid(text)) return false
  const address = ipaddr.process(text)
  if (address.kind() === 'ipv4') return address.range() === 'unicast' && address.toString() !== AZURE_PLATFORM
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(-4).join('.'))
  return address.match(GLOBAL_UNICAST) && address.range() === 'unicast'
}

/** What a URL's host shows before any look-up. A name may still lead to an address that is not public. */
export function isPlainlyPrivate(hostname: string): boolean {
  const bare = hostname.replace(/^\[|\]$/g, '')
  return isIP(bare) ? !isPublicAddress(bare) : /(^|\.)localhost\.?$/.test(bare)
}

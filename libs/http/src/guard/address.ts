import ipaddr from 'ipaddr.js';

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');

/** These reach the IPv4 address in their last 32 bits: IPv4-mapped, and NAT64's well-known prefix. */
const IPV4_CARRIERS = ['::ffff:0:0/96', '64:ff9b::/96'].map((cidr) => ipaddr.IPv6.parseCIDR(cidr));

/** Public by its range, but inside Azure it is the host's own agent. */
const AZURE_PLATFORM = '168.63.129.16';

/** A URL's host name without the brackets of IPv6 or the final dot of a full name. */
export function bareHost(hostname: string): string {
  return hostname.toLowerCase().replace(/^\[(.*)\]$|^(.*)\.$/, '$1$2');
}

export function isAddress(host: string): boolean {
  return ipaddr.isValid(host);
}

function isPublic(address: ipaddr.IPv4 | ipaddr.IPv6): boolean {
  if (address instanceof ipaddr.IPv4) {
    return address.range() === 'unicast' && address.toString() !== AZURE_PLATFORM;
  }
  if (IPV4_CARRIERS.some((carrier) => address.match(carrier))) {
    return isPublic(new ipaddr.IPv4(address.toByteArray().slice(-4)));
  }
  // 6to4 and Teredo have ranges of their own, so they are refused whatever they carry.
  return address.match(GLOBAL_UNICAST) && address.range() === 'unicast';
}

/** Whether this is an IP address, in any spelling, on the public internet. */
export function isPublicAddress(address: string): boolean {
  return isAddress(address) && isPublic(ipaddr.parse(address));
}

export function isLoopbackHost(hostname: string): boolean {
  const host = bareHost(hostname);
  return isAddress(host) ? ipaddr.process(host).range() === 'loopback' : host === 'localhost';
}

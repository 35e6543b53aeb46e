import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

const bare = (host: string): string => host.replace(/^\[|\]$|\.$/g, '').toLowerCase();

function isPublic(address: ipaddr.IPv4 | ipaddr.IPv6): boolean {
  if (address instanceof ipaddr.IPv4) return address.range() === 'unicast';
  // An IPv6-only network reaches IPv4 hosts through this prefix, with their address in the last four bytes.
  if (address.range() === 'rfc6052') return isPublic(new ipaddr.IPv4(address.toByteArray().slice(12)));
  return address.range() === 'unicast' && address.match(GLOBAL_IPV6);
}

function covers(entry: string, address: ipaddr.IPv4 | ipaddr.IPv6): boolean {
  if (ipaddr.isValidCIDR(entry)) {
    const [base, bits] = ipaddr.parseCIDR(entry);
    return base.kind() === address.kind() && address.match(base, bits);
  }
  return ipaddr.isValid(entry) && ipaddr.process(entry).toNormalizedString() === address.toNormalizedString();
}

/** Whether a host may be reached at this IP address: it is public, or `allowHosts` lists the name or the address. */
export function mayConnect(host: string, address: string, allowHosts: readonly string[]): boolean {
  if (!ipaddr.isValid(bare(address))) return false;
  const parsed = ipaddr.process(bare(address));
  return isPublic(parsed) || allowHosts.map(bare).some((entry) => entry === bare(host) || covers(entry, parsed));
}

export function privateAddress(host: string): string {
  return `${bare(host)} is a private address, so it was refused. List it under pages.allow_hosts to fetch it.`;
}

/** Why a URL may not be fetched, as far as that shows before its name is resolved; else null. */
export function refusalOf({ protocol, hostname }: URL, allowHosts: readonly string[]): string | null {
  if (protocol !== 'http:' && protocol !== 'https:') return 'It is not an http(s) address, so it was refused.';
  const literal = ipaddr.isValid(bare(hostname));
  return literal && !mayConnect(hostname, hostname, allowHosts) ? privateAddress(hostname) : null;
}

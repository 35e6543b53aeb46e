const TRACKING =
  /^(utm_.*|gclid|dclid|gbraid|wbraid|fbclid|msclkid|yclid|twclid|igshid|srsltid|mc_[ce]id|_hs(enc|mi)|mkt_tok|ref_src|_ga|_gl)$/i;
/** A domain, with or without a scheme, a port and a path. */
const DOMAIN_OR_PREFIX =
  /^([a-z][\w+.-]*:\S+|(\*?\.)?[^\s/.,;]+(\.[^\s/.,;]+)+\.?(\/\S*)?|\*?\.[a-z]{2,}|localhost(\/\S*)?)$/i;

function parse(url: string): URL | null {
  const whole = /^(?!localhost:)[a-z][\w+-]*:/i.test(url) ? url : `https://${url}`;
  return URL.canParse(whole) ? new URL(whole) : null;
}

const hostOf = (url: URL): string => url.hostname.replace(/^www\.|\.$/g, '');

function pathOf({ pathname }: URL): string {
  const path = pathname.replace(/(?<!\/)\/+$/, '');
  try {
    return decodeURIComponent(path.replace(/%2f/gi, '%252F'));
  } catch {
    return path;
  }
}

function parametersOf(url: URL): string[] {
  return [...url.searchParams].flatMap(([name, value]) => (TRACKING.test(name) ? [] : `${name}=${value}`)).sort();
}

/**
 * The same for every variant of one page's address: scheme, `www.`, a final slash, the fragment and
 * tracking parameters do not count. Other parameters do, since they can name another page.
 */
export function pageKey(address: string): string {
  const url = parse(address.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return address;
  const parameters = parametersOf(url).join('&');
  const route = /^#[!/]/.test(url.hash) ? url.hash : '';
  return `${hostOf(url)}${url.port && `:${url.port}`}${pathOf(url)}${parameters && `?${parameters}`}${route}`;
}

/** The domains and URL prefixes of `acceptable_sources`; null if there are none, or if any is prose that a rule cannot check. */
export function sourceRules(sources: string[] | string | undefined): string[] | null {
  const rules = [sources ?? []].flat().map((source) => source.trim());
  return rules.length > 0 && rules.every((rule) => DOMAIN_OR_PREFIX.test(rule)) ? rules : null;
}

/** Whether an address lies under a domain or URL prefix, by whole host labels and path segments. */
export function isUnder(address: string, rule: string): boolean {
  const [url, prefix] = [parse(address.trim()), parse(rule.replace(/^\*?\./, ''))];
  if (!url || !prefix) return false;
  const [host, domain, path] = [hostOf(url), hostOf(prefix), pathOf(prefix)];
  if (host !== domain && (path !== '' || !host.endsWith(`.${domain}`))) return false;
  if (prefix.port !== '' && prefix.port !== url.port) return false;
  const parameters = parametersOf(url);
  return `${pathOf(url)}/`.startsWith(`${path}/`) && parametersOf(prefix).every((pair) => parameters.includes(pair));
}

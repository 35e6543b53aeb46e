import { parse } from 'tldts';
import type { Source } from '../../../core/research.js';

/** One of Gemini's links, which lead through Google and hide the page. */
export function isRedirectLink(url: string): boolean {
  return /^https?:\/\/(vertexaisearch\.cloud\.google\.com[/?]|[^/]+\/grounding-api-redirect\/)/i.test(url);
}

/** The registrable domain by the Public Suffix List. A redirect link names its publisher in its title, if at all. */
export function domainOf({ url, title }: Source): string | null {
  const hidden = isRedirectLink(url);
  if (hidden && !/^[\p{L}\d-]+(\.[\p{L}\d-]+)+$/u.test(title)) return null;
  const { domain, hostname, isIcann, isPrivate } = parse(hidden ? title : url, { allowPrivateDomains: true });
  return hidden && !isIcann && !isPrivate ? null : (domain ?? (hostname || null));
}

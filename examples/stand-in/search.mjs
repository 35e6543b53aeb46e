// Replies in five vendors' formats. Which stories each one finds is arbitrary.
import { createHash } from 'node:crypto';
import { FACTS, factFor } from './facts.mjs';
import { profileOf, storyOf } from './site.mjs';

/** True for about this share of all keys, and always for the same ones. */
export const chance = (share, ...key) => createHash('sha256').update(key.join(' ')).digest()[0] < share * 256;

function pagesFor(vendor, fact) {
  if (!fact) return [];
  return chance(0.8, vendor, fact.id) ? [storyOf(fact), profileOf(fact)] : [profileOf(fact)];
}

function companyEvents({ pathname, searchParams }) {
  const fact = FACTS.find(
    ({ company, pattern }) =>
      pathname.includes(`/${company.toLowerCase()}.example/`) && searchParams.getAll('categories[]').includes(pattern),
  );
  const events = pagesFor('predictleads', fact);
  return {
    data: events.map(({ url, text }) => ({
      attributes: { summary: text },
      relationships: { most_relevant_source: { data: { id: url } } },
    })),
    included: events.map(({ url, title }) => ({ id: url, attributes: { url, title } })),
  };
}

/** The reply to a search, or nothing if the request is none. */
export function search(url, body) {
  if (url.pathname.includes('/companies/')) return companyEvents(url);
  const question = body.objective ?? body.query ?? url.searchParams.get('q');
  if (!question) return undefined;
  const found = (vendor, shape) =>
    pagesFor(vendor, factFor(question)).map(({ text, ...page }) => ({ ...page, ...shape(text) }));
  if (body.objective) return { results: found('parallel', (text) => ({ excerpts: [text] })) };
  if (body.scope) return { documents: found('seltz', (content) => ({ content })) };
  if (body.numResults) return { results: found('exa', (text) => ({ highlights: [text] })) };
  return { results: found('brave', (description) => ({ description })) };
}

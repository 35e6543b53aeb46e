import { allDone } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import { digest } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import type { Draft, Source } from '../../core/research.js';
import type { Judged } from '../../core/trial.js';
import { pageKey } from '../../core/urls.js';
import { judgeModels } from '../../engine/models/models.js';
import { readPage } from '../../engine/pages/pages.js';
import type { Session } from '../../engine/session.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { findClaims } from './citations/claims.js';
import { domainOf, isRedirectLink } from './citations/domains.js';
import { measuresOf, tallyOf } from './citations/figures.js';
import { type Cited, findCitations } from './citations/find.js';
import { checkClaims } from './claims.js';
import type { CitationCheck, CitedPage } from './facts.js';

type Visit = Omit<CitedPage, 'links'> & { text: string };

function unvisited(source: Source, reason?: string): Visit {
  const standing = isRedirectLink(source.url)
    ? ({ status: 'unresolved', reason: reason ?? "A redirect link of Google's, which was not followed." } as const)
    : ({ status: 'unchecked', reason: 'No request was made.' } as const);
  return { ...source, ...standing, finalUrl: null, domain: domainOf(source), text: '' };
}

async function visit(session: Session, source: Source): Promise<Visit> {
  const hidden = isRedirectLink(source.url);
  if (hidden && !session.config.settings.research.follow_gemini_links) return unvisited(source);
  let page = await readPage(session, source.url, { lookUp: !hidden });
  // An expired or refused redirect says nothing about the page behind it.
  if (hidden && isRedirectLink(page.finalUrl)) return unvisited(source, `The redirect led nowhere. ${page.reason}`);
  if (hidden && page.status === 'blocked') page = await readPage(session, page.finalUrl);
  const { status, reason, finalUrl } = page;
  const readable = status === 'live' || status === 'indexed';
  return {
    url: source.url,
    title: (readable && page.title) || source.title,
    finalUrl,
    status,
    reason,
    domain: domainOf({ url: finalUrl, title: source.title }),
    text: readable ? page.text : '',
  };
}

/**
 * The same for all addresses of one page: those that redirect to it, and those that differ only in their parameters and
 * give the same text. Pages that all lead to a sign-in or to the home page are not one.
 */
function identityOf({ url, finalUrl, status, text }: Visit): string {
  const page = pageKey(isRedirectLink(url) || status === 'live' ? (finalUrl ?? url) : url);
  return status === 'live' && text !== '' ? digest([page.split('?')[0], text]) : page;
}

/** Addresses that turned out to lead to one page become one page. */
function merged(cited: Cited, visits: Visit[]): { cited: Cited; visits: Visit[] } {
  const keys = visits.map(identityOf);
  const distinct = [...new Set(keys)];
  const kept = distinct.flatMap((key) => visits[keys.indexOf(key)] ?? []);
  const marks = cited.marks.map((mark) => ({
    ...mark,
    page: mark.page === null ? null : distinct.indexOf(keys[mark.page] ?? ''),
  }));
  return { cited: { ...cited, marks, pages: kept }, visits: kept };
}

function checkOf({ text, marks, consulted, citedAsWhole, cutOff }: Cited, visits: Visit[]): CitationCheck {
  const pages = visits.map(({ text: _, ...page }, index) => ({
    ...page,
    links: marks.filter((mark) => mark.page === index).length,
  }));
  return { text, marks, pages, consulted, citedAsWhole, cutOff, claims: null };
}

/** A report's citations, with no request made. */
export function listCitations(cited: Cited): CitationCheck {
  return checkOf(
    cited,
    cited.pages.map((source) => unvisited(source)),
  );
}

/** Reads every cited page and, where there is a judge, checks the claims against them. */
export async function checkCitations(
  session: Session,
  query: Pick<Query, 'id' | 'time_sensitive'>,
  found: Cited,
): Promise<{ check: CitationCheck; judged: Judged[]; read: Hit[] }> {
  const { cited, visits } = merged(found, await allDone(found.pages.map((source) => visit(session, source))));
  const check = checkOf(cited, visits);
  const judged: Judged[] = [];
  for (const page of check.pages) {
    if (['live', 'indexed', 'dead'].includes(page.status)) continue;
    // A page can come and go, so a person's word on it holds for one run.
    page.subject = digest(['page', pageKey(page.url), session.runId]);
    judged.push({ kind: 'page', subject: page.subject, label: null, queued: page.status !== 'unresolved' });
  }
  const read = visits.map(({ url, finalUrl, title, text }) => ({ url: finalUrl ?? url, title, text, date: null }));
  if (judgeModels(session.config).length === 0) return { check, judged, read };
  const texts = visits.map(({ text }) => text);
  const { claims, judged: ofClaims } = await checkClaims(session, query, findClaims(cited), check.pages, texts);
  return { check: { ...check, claims }, judged: [...judged, ...ofClaims], read };
}

/** Checks a trial's report or answer. The value is what could be read of the cited pages. */
export async function checkTrial({ session, query, facts }: StageTrial, draft: Draft) {
  const { check, judged, read } = await checkCitations(session, query, findCitations(draft));
  return {
    value: read,
    measures: measuresOf(check),
    facts: {
      citations: { ...tallyOf(check), ...(draft.model && { model: draft.model }) },
      judged: [...(facts.judged ?? []), ...judged],
    },
    detail: { citations: check },
  } satisfies Findings & { value: Hit[] };
}

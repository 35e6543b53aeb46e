/**
 * - `live`: it answered with a page.
 * - `indexed`: it is blocked to us, and a search provider knows the same URL.
 * - `dead`: 404, 410, or a name that does not exist.
 * - `blocked`: 401, 403, a bot wall, or robots.txt.
 * - `suspect`: a soft 404, or a deep link that lands on the home page.
 * - `unknown`: a timeout, 429, 5xx, or an address that we refuse to fetch.
 */
export type PageStatus = 'live' | 'indexed' | 'dead' | 'blocked' | 'suspect' | 'unknown';

/** When a page was first published, by its own account. */
export interface Published {
  /** YYYY-MM-DD. */
  date: string;
  source: 'structured data' | 'meta tag' | 'time element' | 'url' | 'text' | 'preview image';
  /** What stood there. */
  evidence: string;
}

/** What can be read from a page's bytes. */
export interface PageContent {
  title: string;
  /** The main text, with a blank line between blocks. Empty where there is none to read. */
  text: string;
  published: Published | null;
}

/** A page as one run saw it. Only a `live` or `suspect` one has content; an `indexed` one has the provider's excerpt. */
export interface Page extends PageContent {
  /** As cited. */
  url: string;
  /** Where its redirects led, as far as they were followed. */
  finalUrl: string;
  status: PageStatus;
  /** Why it has that status, as a sentence. */
  reason: string;
  /** Null where no reply came. */
  httpStatus: number | null;
  /** How long the request for it took, where one was made. */
  latencyMs?: number;
}

export const NO_CONTENT: PageContent = { title: '', text: '', published: null };

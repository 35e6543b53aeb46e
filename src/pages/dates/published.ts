import type { Published } from '../../core/page.js';

export interface DateContext {
  url: string | undefined;
  /** When the page was fetched, in milliseconds since 1970. */
  fetchedAt: number;
}

export function publishedOf(document: Document, _context: DateContext): Published | null {
  const evidence = document.querySelector('meta[property="article:published_time"]')?.getAttribute('content') ?? '';
  const date = evidence.match(/^\d{4}-\d\d-\d\d/)?.[0];
  return date ? { date, source: 'meta tag', evidence } : null;
}

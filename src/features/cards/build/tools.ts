import { allDone, byText } from '../../../core/collections.js';
import { RUN_SCOPE } from '../../../core/exchange.js';
import type { Hit } from '../../../core/hit.js';
import { digest } from '../../../core/json.js';
import type { Query } from '../../../core/query.js';
import { fold } from '../../../core/scripts.js';
import { pageKey } from '../../../core/urls.js';
import { clip, fence, fenceHits } from '../../../engine/judging/fence.js';
import type { Tool } from '../../../engine/models/tools.js';
import { pageToRead } from '../../../engine/pages/for-model.js';
import { searchCall } from '../../../engine/search.js';
import type { Session } from '../../../engine/session.js';
import { splitPassages } from '../../../pages/passages.js';

/** With a page to read when they are not enough, excerpts can be short. */
export const EXCERPT_CHARACTERS = 700;
export const MOST_HITS = 20;
const PAGE_PASSAGES = 6;

/** The page's opening, and the passages that have most of the wanted words. */
function relevantParts(text: string, wanted: string): string {
  const words = [...new Set(fold(wanted).match(/[\p{L}\p{N}]{2,}/gu))];
  const passages = splitPassages(text, 1200).map((passage, at) => {
    const folded = fold(passage);
    return { passage, at, score: at === 0 ? words.length + 1 : words.filter((word) => folded.includes(word)).length };
  });
  const best = passages.sort((a, b) => b.score - a.score).slice(0, PAGE_PASSAGES);
  return best
    .sort((a, b) => a.at - b.at)
    .map(({ passage }) => passage)
    .join('\n[…]\n');
}

/** What one query's researcher can do. It keeps track of the pages that were shown. */
export class ResearchDesk {
  readonly shown = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly query: Query,
  ) {}

  /** Asks every provider, and merges their results by rank so that nothing tells whose they were. Null if all failed. */
  async search(text: string): Promise<string | null> {
    const { session, query } = this;
    const readings = await allDone(
      session.providers.map(async (provider) => {
        const call = searchCall(session, provider, query, text, `card search ${digest(text)}`);
        const scope = { ...RUN_SCOPE, queryId: query.id, provider: provider.name };
        return (await session.ledger.call(scope, { ...call, purpose: 'card' })).reading;
      }),
    );
    if (!readings.some(({ ok }) => ok)) return null;
    const ranked = readings.flatMap((reading) =>
      (reading.ok ? reading.value.hits : []).map((hit, rank) => ({
        hit,
        rank,
        place: digest([pageKey(hit.url), hit.text]),
      })),
    );
    const pages = new Map<string, Hit>();
    for (const { hit } of ranked.sort((a, b) => a.rank - b.rank || byText(a.place, b.place))) {
      const key = pageKey(hit.url) || hit.text;
      if (!pages.has(key) && pages.size < Math.max(MOST_HITS, 3 * readings.length)) pages.set(key, hit);
    }
    for (const key of pages.keys()) this.shown.add(key);
    const characters = Math.min(EXCERPT_CHARACTERS, session.config.settings.max_hit_characters);
    return fenceHits([...pages.values()], { characters, urls: true });
  }

  async read(url: string, wanted: string): Promise<string> {
    const page = await pageToRead(this.session, url);
    if ('missed' in page) return `The page could not be read: it is ${page.missed}.`;
    const { finalUrl, title, published, text } = page;
    this.shown.add(pageKey(url)).add(pageKey(finalUrl));
    return fence('page', { title: clip(title, 300), published: published?.date, text: relevantParts(text, wanted) });
  }

  tools(): Tool[] {
    return [
      {
        name: 'search',
        description: 'Searches the web.',
        parameters: { query: 'What to search for.' },
        run: async ({ query = '' }) => (await this.search(query)) ?? 'The search failed.',
      },
      {
        name: 'read_page',
        description: "Gives a page's publication date and the passages that bear on what you are looking for.",
        parameters: { url: 'The full URL.', looking_for: 'A few words that the wanted passage would hold.' },
        run: ({ url = '', looking_for = '' }) => this.read(url, looking_for),
      },
    ];
  }
}

import type { ProviderRecord } from '../core/run.js';

const OPENBENCHMARKS = 'https://openbenchmarks.com/web-search';

/** By vendor, for its search and its research alike. */
const PAGES = new Map(
  Object.entries({
    anthropic: 'https://www.anthropic.com/pricing',
    brave: 'https://brave.com/search/api/',
    exa: 'https://exa.ai/docs/reference/pricing',
    gemini: 'https://ai.google.dev/gemini-api/docs/pricing',
    jina: 'https://jina.ai/reader',
    keenable: 'https://keenable.ai/pricing',
    linkup: 'https://docs.linkup.so/pages/documentation/platform/pricing',
    octen: 'https://docs.octen.ai/overview/pricing',
    openai: 'https://platform.openai.com/docs/pricing',
    parallel: 'https://docs.parallel.ai/getting-started/pricing',
    perplexity: 'https://docs.perplexity.ai/docs/getting-started/pricing',
    serpapi: 'https://serpapi.com/pricing',
    serper: 'https://serper.dev',
    tavily: 'https://docs.tavily.com/documentation/api-credits',
    valyu: 'https://docs.valyu.ai/pricing',
    you: 'https://you.com/pricing',
  }),
);

/** Where a reader can check a provider's list price. It is never taken from a store, which a bundle can fill. */
export function pricePageOf({ use, price }: Pick<ProviderRecord, 'use' | 'price'>): string | null {
  if (!price || price.source === 'your settings') return null;
  return price.source.startsWith('OpenBenchmarks')
    ? OPENBENCHMARKS
    : (PAGES.get(use.replace(/-research$/, '')) ?? null);
}

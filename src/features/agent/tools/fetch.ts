import { paidUsd } from '../../../core/exchange.js';
import type { Hit } from '../../../core/hit.js';
import { fence, readable } from '../../../engine/judging/fence.js';
import { pageToRead, WITHHELD_PAGE } from '../../../engine/pages/for-model.js';
import { isWithheld } from '../../../engine/withheld.js';
import type { Fetcher } from '../../../providers/provider.js';
import { sum } from '../../../stats/describe.js';
import type { AgentTool, ToolCall, ToolResult } from './tool.js';

type Fetched = Pick<ToolResult, 'latencyMs' | 'usd' | 'failure'> & { page?: Omit<Hit, 'date'> };

const missed = (message: string, { latencyMs = 0, usd = 0 }: Partial<Fetched> = {}): Fetched => ({
  latencyMs,
  usd,
  failure: { kind: 'refused', message },
});

function pricesOf({ price, worstUsd }: Fetcher): { usd: number | null; worstUsd: number | null } {
  const usd = price && price.usdPer1k / 1000;
  return { usd, worstUsd: worstUsd ?? usd };
}

async function throughProvider({ trial, input: url, step, replay }: ToolCall, fetcher: Fetcher): Promise<Fetched> {
  const { session, provider } = trial;
  const { config, http } = session;
  if (isWithheld(config, url)) return missed(WITHHELD_PAGE.reason);
  const { usd: listUsd, worstUsd } = pricesOf(fetcher);
  const { reading, attempt } = await trial.call({
    purpose: 'fetch',
    step,
    gate: session.gateOf(provider),
    retries: config.settings.retries,
    worstUsd,
    replayOnly: replay || !provider.live,
    send: (signal) => fetcher.send(url, { http, timeoutMs: config.settings.timeout_seconds * 1000, signal }),
    read(reply, sent) {
      const value = fetcher.read(reply, url, sent);
      return value.ok ? { ok: true, value, cost: { listUsd, billedUsd: value.billedUsd } } : value;
    },
  });
  const spent = { latencyMs: attempt.latencyMs, usd: reading.cost ? paidUsd(reading.cost) : 0 };
  if (!reading.ok) return { ...spent, failure: reading.failure };
  if ('missed' in reading.value) return missed(reading.value.missed, spent);
  const { url: found = url, title, text } = reading.value;
  if (isWithheld(config, found)) return missed(WITHHELD_PAGE.reason, spent);
  return text.trim() === '' ? missed('The page has no text.', spent) : { ...spent, page: { url: found, title, text } };
}

async function directly({ trial, input }: ToolCall): Promise<Fetched> {
  if (trial.provider.record.baseline) return missed('A baseline reads no page.');
  const page = await pageToRead(trial.session, input);
  if ('missed' in page) return missed(page.reason, page);
  return { latencyMs: page.latencyMs ?? 0, usd: 0, page: { url: page.finalUrl, title: page.title, text: page.text } };
}

/** Reads one page: in the provider's own way where the row has one, else with our page reader. */
export const fetchTool: AgentTool = {
  name: 'fetch',
  description: "Reads one page, and returns its text. Use it where a result's excerpt is not enough.",
  argument: { name: 'url', about: 'The full URL.' },
  failed: 'The page could not be read.',
  needsUrls: true,

  async use(given) {
    const call = { ...given, input: given.input.trim() };
    const { fetcher } = call.trial.provider;
    const { page, ...rest } = await (fetcher ? throughProvider(call, fetcher) : directly(call));
    const read = page ? [readable({ ...page, date: null }, call.terms.max_page_characters)] : [];
    return { ...rest, hits: read, read };
  },
  asText: ([page]) => fence('page', { title: page?.title, url: page?.url, text: page?.text }),
  asValue: ([page]) => ({ url: page?.url, title: page?.title, text: page?.text }),

  findings({ facts: { spend } }, results) {
    const latencies = results.flatMap(({ failure, latencyMs }) => (failure ? [] : latencyMs));
    const { fetchUsd = 0 } = spend;
    return { measures: { fetch_latency_mean_ms: [sum(latencies), latencies.length] }, spend: { fetchUsd } };
  },

  workload: ({ max_page_characters: most }) => ({
    calls: 2,
    tokens: 30 + Math.min(most, 12_000) / 4,
    mostTokens: 30 + most / 4,
  }),
  estimate(_, provider) {
    const { name, fetcher } = provider;
    if (!fetcher) return [];
    const priceFix = `Set "fetch: { usd_per_1k: N }" on provider "${name}" (0 if it is free), or "fetch: direct".`;
    return [{ target: name, purpose: 'fetch', calls: 1, ...pricesOf(fetcher), mayCharge: fetcher.mayCharge, priceFix }];
  },
};

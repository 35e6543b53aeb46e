import { InputError } from '../core/errors.js';
import type { Reading } from '../core/exchange.js';
import type { Hit } from '../core/hit.js';
import type { Query } from '../core/query.js';
import type { Contender } from './contenders.js';
import type { Call } from './ledger.js';
import type { Session } from './session.js';
import type { Stage } from './stage.js';
import type { OpenTrial } from './trial.js';

export interface Found {
  hits: Hit[];
  /** Results that were malformed and left out. */
  dropped: number;
  idsOnly?: boolean;
}

function prices({ record, provider, spec }: Contender): { usd: number | null; worstUsd: number | null } {
  const usd = record.price && record.price.usdPer1k / 1000;
  return { usd, worstUsd: spec.usd_per_1k === undefined ? (provider.search?.worstUsd ?? usd) : usd };
}

/** One search of one provider, as a call for the ledger. */
export function searchCall(
  session: Session,
  contender: Contender,
  row: Query,
  text: string,
  step: string,
): Call<Found> {
  const searcher = contender.provider.search;
  if (!searcher) throw new Error(`${contender.name} cannot search.`);
  const { results, retries, timeout_seconds } = session.config.settings;
  const { usd: listUsd, worstUsd } = prices(contender);
  const request = { text, results, row };
  return {
    purpose: 'search',
    step,
    gate: session.gateOf(contender),
    retries,
    worstUsd,
    replayOnly: !contender.live,
    send: (signal) => searcher.send(request, { http: session.http, timeoutMs: timeout_seconds * 1000, signal }),
    read(reply, attempt): Reading<Found> {
      const reading = searcher.read(reply, request, attempt);
      if (!reading.ok) return reading;
      const { hits, dropped = 0, idsOnly, billedUsd, credits } = reading;
      return {
        ok: true,
        value: { hits: hits.slice(0, results), dropped, idsOnly },
        cost: { listUsd, billedUsd, credits },
      };
    },
  };
}

/** The trial's one search, with the query unchanged. A failure is noted on the trial and gives no hits. */
export async function search(trial: OpenTrial): Promise<Hit[]> {
  const { session, contender, query, facts, detail } = trial;
  const { reading, attempt } = await trial.call(searchCall(session, contender, query, query.query, 'search'));
  if (!reading.ok) {
    facts.failure = reading.failure;
    return [];
  }
  if (!contender.provider.search?.untimed) facts.latenciesMs.push(attempt.latencyMs);
  if (reading.value.dropped > 0) facts.droppedHits = reading.value.dropped;
  if (reading.value.idsOnly) facts.idsOnly = true;
  detail.hits = reading.value.hits;
  return detail.hits;
}

export const searching: Stage = {
  async describe({ contenders }) {
    const unable = contenders.find(({ provider }) => !provider.search);
    if (unable)
      throw new InputError(`"${unable.name}" writes reports and cannot search. Use it with "protocol: research".`);
    return {};
  },
  estimate(_, contender) {
    const { name, provider } = contender;
    const priceFix = `Set usd_per_1k on provider "${name}" (0 if it is free).`;
    return [
      { target: name, purpose: 'search', calls: 1, ...prices(contender), mayCharge: provider.mayCharge, priceFix },
    ];
  },
};

import { configOfRow } from '../config/row-config.js';
import { InputError } from '../core/errors.js';
import type { Reading } from '../core/exchange.js';
import type { Hit } from '../core/hit.js';
import type { Query } from '../core/query.js';
import type { Warning } from '../core/run.js';
import { count } from '../core/words.js';
import type { Call } from './ledger.js';
import type { RunProvider } from './providers.js';
import type { Session, Setup } from './session.js';
import type { Step } from './stage.js';
import { isWithheld, withheldMeasure } from './withheld.js';

export interface Found {
  hits: Hit[];
  /** Results that were malformed and left out. */
  dropped: number;
  /** Results that `withhold_domains` took out. */
  withheld: number;
  idsOnly?: boolean;
}

function prices({ record, api, spec }: RunProvider): { usd: number | null; worstUsd: number | null } {
  const usd = record.price && record.price.usdPer1k / 1000;
  return { usd, worstUsd: spec.usd_per_1k === undefined ? (api.search?.worstUsd ?? usd) : usd };
}

/** One search of one provider, as a call for the ledger. */
export function searchCall(
  session: Session,
  provider: RunProvider,
  row: Query,
  text: string,
  step: string,
): Call<Found> {
  const searcher = provider.api.search;
  if (!searcher) throw new Error(`${provider.name} cannot search.`);
  const { results, retries, timeout_seconds, ignore_identical_ids } = configOfRow(session.config, provider).settings;
  const { usd: listUsd, worstUsd } = prices(provider);
  const request = { text, results: results + Number(ignore_identical_ids), row };
  return {
    purpose: 'search',
    step,
    gate: session.gateOf(provider),
    retries,
    worstUsd,
    replayOnly: !provider.live,
    send: (signal) => searcher.send(request, { http: session.http, timeoutMs: timeout_seconds * 1000, signal }),
    read(reply, attempt): Reading<Found> {
      const reading = searcher.read(reply, request, attempt);
      if (!reading.ok) return reading;
      const { hits, dropped = 0, idsOnly, billedUsd, credits } = reading;
      const top = hits.filter(({ id }) => !ignore_identical_ids || id !== row.id).slice(0, results);
      const kept = top.filter(({ url }) => !isWithheld(session.config, url));
      return {
        ok: true,
        value: { hits: kept, dropped, withheld: top.length - kept.length, idsOnly },
        cost: { listUsd, billedUsd, credits },
      };
    },
  };
}

/** The queries that a vendor is known to refuse for their length. */
function tooLong({ providers, queries }: Setup): Warning[] {
  return providers.flatMap(({ name, live, api: { longestQuery } }) => {
    if (!live || !longestQuery) return [];
    const { characters, words = Infinity } = longestQuery;
    const over = queries.filter(
      ({ query }) => [...query].length > characters || query.trim().split(/\s+/).length > words,
    );
    if (over.length === 0) return [];
    const limit = `${characters} characters${longestQuery.words ? ` or ${words} words` : ''}`;
    const message = `${name} refuses a query of more than ${limit}, and that counts against it. ${count(over.length, 'query is', 'queries are')} too long, such as "${over[0]?.id}". Shorten them, or leave them out.`;
    return { code: 'query_too_long', message };
  });
}

/** The trial's one search, with the query unchanged. A failure gives no hits. */
export const search: Step<[], Hit[]> = {
  async run(trial) {
    const { session, provider, query } = trial;
    const { reading, attempt } = await trial.call(searchCall(session, provider, query, query.query, 'search'));
    if (!reading.ok) return { value: [], facts: { failure: reading.failure } };
    const { hits, dropped, withheld, idsOnly } = reading.value;
    const latenciesMs = provider.api.search?.untimed ? [] : [attempt.latencyMs];
    const facts = { latenciesMs, droppedHits: dropped || undefined, idsOnly: idsOnly || undefined };
    return { value: hits, facts, detail: { hits }, measures: withheldMeasure(session.config, withheld) };
  },
  async describe(setup) {
    const unable = setup.providers.find(({ api }) => !api.search);
    if (unable?.api.builtIn)
      throw new InputError(`"${unable.name}" shows no results. Use it with "protocol: lookup" or "protocol: agent".`);
    if (unable)
      throw new InputError(`"${unable.name}" writes reports and cannot search. Use it with "protocol: research".`);
    return { warnings: tooLong(setup) };
  },
  estimate(_, provider) {
    const { name, api } = provider;
    const priceFix = `Set usd_per_1k on provider "${name}" (0 if it is free).`;
    return [{ target: name, purpose: 'search', calls: 1, ...prices(provider), mayCharge: api.mayCharge, priceFix }];
  },
};

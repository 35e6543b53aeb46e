import type { Query } from '../../../core/query.js';
import { sourceOf, type Tuning } from '../../../core/run.js';
import type { RunProvider } from '../../../engine/providers.js';
import { estimatesFor } from '../../../engine/rows.js';
import type { Setup } from '../../../engine/session.js';
import type { Stage } from '../../../engine/stage.js';
import { mean, sum } from '../../../stats/describe.js';
import { MOST_RIVALS } from './heats.js';

/** What one query costs a setup: its search, which others may share, and all the rest. */
export interface Rate {
  name: string;
  /** The setup under whose name the search is stored. */
  source: string;
  searchUsd: number;
  otherUsd: number;
}

/** Prices hardly depend on the query, so a few stand for all. */
const SAMPLED = 20;

/** What one query costs these setups together. */
export function usdOf(rates: readonly Rate[]): number {
  const searches = new Map(rates.map(({ source, searchUsd }) => [source, searchUsd]));
  return sum([...searches.values()]) + sum(rates.map(({ otherUsd }) => otherUsd));
}

/** The finalists that would cost the most: a winner, its rivals and `current`. */
export function dearestFinal(rates: readonly Rate[], current: Rate | undefined): Rate[] {
  const chosen = current ? [current] : [];
  for (let seat = 0; seat <= MOST_RIVALS; seat++) {
    const costs = rates.map((rate) => (chosen.includes(rate) ? -1 : usdOf([...chosen, rate])));
    const dearest = rates[costs.indexOf(Math.max(...costs))];
    if (dearest && !chosen.includes(dearest)) chosen.push(dearest);
  }
  return chosen;
}

/** The rates that the plan expects. A price that is unknown counts as none, since no budget can then be set. */
export function plannedRates(setup: Setup, stages: Stage[], tuning: Tuning): Rate[] {
  const { repeats, regions = [''] } = setup.config.settings;
  const passes = repeats * regions.length;
  const queries = setup.queries.slice(0, SAMPLED);
  const usd = (provider: RunProvider, query: Query, searching: boolean): number =>
    sum(
      estimatesFor(stages, setup, provider, query).map(({ purpose, usd }) =>
        (purpose === 'search') === searching ? (usd ?? 0) : 0,
      ),
    );
  return setup.providers.map((provider) => ({
    name: provider.name,
    source: sourceOf(tuning, provider.name),
    searchUsd: passes * mean(queries.map((query) => usd(provider, query, true))),
    otherUsd: passes * mean(queries.map((query) => usd(provider, query, false))),
  }));
}

/** The setups for whose confirming a plan counts, before the race has chosen any. */
export function likelyFinalists(setup: Setup, stages: Stage[], tuning: Tuning): string[] {
  const rates = plannedRates(setup, stages, tuning);
  const current = rates.find(({ name }) => name === setup.config.settings.decision.current);
  return dearestFinal(rates, current).map(({ name }) => name);
}

import { count, dollars, duration, listOf, percent, points } from '../core/words.js';
import { nameOf } from './catalog.js';
import { UNKNOWN } from './metrics.js';
import type { Metric, Pair, ProviderFigures, Verdict } from './types.js';

export const FEWEST_QUERIES = 30;
/** A provider that finished less than this share of what the furthest one did has many trials pending. */
const KEPT_PACE = 0.9;
/** Clearly faster: the intervals of the medians are apart, and the gap is one that a user would notice. */
const FASTER = { ratio: 0.8, byMs: 20 };

export interface Band {
  band: string;
  headline: string;
  /** The band's providers, without baselines. */
  providers: ProviderFigures[];
  pairs: Pair[];
  hardPairs: Pair[];
}

const metric = (provider: ProviderFigures, name: string): Metric => provider.metrics[name] ?? UNKNOWN;
const namesOf = (providers: ProviderFigures[]): string[] => providers.map(({ name }) => name);

function among(pairs: Pair[], providers: ProviderFigures[]): Pair[] {
  const names = namesOf(providers);
  return pairs.filter(({ a, b }) => names.includes(a) && names.includes(b));
}

function unbeaten(providers: ProviderFigures[], pairs: Pair[]): ProviderFigures[] {
  const losers = among(pairs, providers).flatMap(({ a, b, winner }) => (winner ? [winner === a ? b : a] : []));
  const left = providers.filter(({ name }) => !losers.includes(name));
  // Pairs rest on different queries, so in principle they can beat each other in a ring.
  return left.length > 0 ? left : providers;
}

function keptPace(providers: ProviderFigures[]): ProviderFigures[] {
  const finished = ({ trials }: ProviderFigures): number =>
    1 - trials.pending / Object.values(trials).reduce((a, b) => a + b);
  const furthest = Math.max(...providers.map(finished));
  return providers.filter((provider) => finished(provider) >= KEPT_PACE * furthest);
}

function clearlyFaster(a: Metric, b: Metric): boolean {
  if (a.value === null || b.value === null || a.high === null || b.low === null) return false;
  return a.high < b.low && a.value <= FASTER.ratio * b.value && b.value - a.value >= FASTER.byMs;
}

/** Among providers of equal quality: the cheapest success, then the clearly faster, then the higher score. */
function breakTie(tied: ProviderFigures[], headline: string): { pick: ProviderFigures | undefined; why: string } {
  const cost = (provider: ProviderFigures): number =>
    metric(provider, 'cost_per_success_usd').value ?? Number.POSITIVE_INFINITY;
  const priced = tied.every((provider) => metric(provider, 'total_cost_usd').value !== null);
  const least = Math.min(...tied.map(cost));
  const cheapest = priced ? tied.filter((provider) => cost(provider) <= least * (1 + 1e-9)) : tied;
  if (cheapest.length === 1) return { pick: cheapest[0], why: `it costs least per success (${dollars(least)})` };

  const speed = (provider: ProviderFigures): Metric => metric(provider, 'latency_p50_ms');
  const fastest = cheapest.filter(
    (provider) => !cheapest.some((other) => clearlyFaster(speed(other), speed(provider))),
  );
  const score = (provider: ProviderFigures): number => metric(provider, headline).value ?? 0;
  const [pick, next] = fastest.toSorted((a, b) => score(b) - score(a));
  if (pick && !next) return { pick, why: `it is clearly faster (p50 ${duration(speed(pick).value)})` };
  const level = pick && next && score(pick) === score(next);
  const unpriced = priced ? '' : ' (a price is unknown, so cost could not decide)';
  return {
    pick,
    why: `${level ? 'nothing separates it from the next, and it is listed first' : 'it has the higher score'}${unpriced}`,
  };
}

function tieNote(pick: string, pairs: Pair[]): string {
  const own = pairs.filter(({ a, b }) => a === pick || b === pick);
  const gap = Math.max(...own.map(({ difference }) => Math.max(-difference.low, difference.high)));
  const needs = own.flatMap(({ more_queries }) => more_queries ?? []);
  const settle =
    needs.length > 0
      ? `about ${count(Math.max(...needs), 'more query', 'more queries')} would settle it`
      : 'about four times the queries would halve that';
  return `A gap of up to ${points(gap)} points is still possible; ${settle}.`;
}

/** Narrows one band's field step by step, and says why. */
export function decide({ band, headline, providers, pairs, hardPairs }: Band): Verdict {
  const running = keptPace(providers);
  const behind = namesOf(providers.filter((provider) => !running.includes(provider)));
  const pending = behind.length > 0 ? ` Left out for trials still pending: ${listOf(behind)}.` : '';
  const graded = running.filter((provider) => metric(provider, headline).n > 0);
  const alone = providers.length === 1;
  const shared = among(pairs, graded).map(({ n }) => n);
  const paired = alone
    ? Math.max(0, ...graded.map((provider) => metric(provider, headline).n))
    : shared.length > 0
      ? Math.min(...shared)
      : 0;
  if (paired < FEWEST_QUERIES) {
    const why =
      graded.length === 0
        ? 'no query has been graded'
        : `only ${count(paired, alone ? 'query is' : 'paired query is', alone ? 'queries are' : 'paired queries are')} graded, and a pick needs ${FEWEST_QUERIES}`;
    return { band, pick: null, tied: [], reason: `No pick: ${why}.${pending}` };
  }

  const afterHard = unbeaten(graded, hardPairs);
  const left = unbeaten(afterHard, pairs);
  const { pick, why } = breakTie(left, headline);
  if (!pick || left.every((provider) => !metric(provider, headline).value)) {
    return { band, pick: null, tied: [], reason: `No pick: no provider succeeded on any query.${pending}` };
  }
  const { value, low, high } = metric(pick, headline);
  const figure = `${nameOf(headline)} ${percent(value)}, 95% interval ${percent(low)} to ${percent(high)}`;
  if (alone)
    return {
      band,
      pick: pick.name,
      tied: [],
      reason: `${pick.name} (${figure}) has no rival here, so nothing was compared.`,
    };

  const tied = namesOf(left.filter((provider) => provider !== pick));
  const onHard = namesOf(graded.filter((provider) => !afterHard.includes(provider)));
  const onAll = namesOf(afterHard.filter((provider) => !left.includes(provider)));
  const beaten = (names: string[], where: string): string[] =>
    names.length > 0 ? [`${listOf(names)} ${names.length > 1 ? 'are' : 'is'} beaten on ${where}`] : [];
  const losses = [...beaten(onHard, 'the hard queries'), ...beaten(onAll, 'the whole set')].join('; ');
  const reason =
    tied.length === 0
      ? `Choose ${pick.name} (${figure}): ${losses}.`
      : `Choose ${pick.name} (${figure}): it is tied on quality with ${listOf(tied)}, and ${why}${losses && `; ${losses}`}. ${tieNote(pick.name, among(pairs, left))}`;
  const better = among(pairs, graded).flatMap(({ a, b, winner }) =>
    winner && winner !== pick.name && [a, b].includes(pick.name) ? winner : [],
  );
  const caveat =
    better.length > 0 ? ` On the whole set it is beaten by ${listOf(better)}, but the hard queries decide first.` : '';
  return { band, pick: pick.name, tied, reason: reason + caveat + pending };
}

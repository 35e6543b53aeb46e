import type { Decision } from '../../config/decision.js';
import { type Column, type Gap, pairedGap } from '../../stats/gap.js';
import { askedOf, type Candidate, type Flattery } from './contest.js';

/**
 * Clearly faster: the intervals are apart, and the gap is one that a user would notice. The tail comes first, since a
 * provider can hang on many calls and still have a quick median.
 */
const FASTER = [
  { at: 'p95', ratio: 0.5, byMs: 200 },
  { at: 'p50', ratio: 0.8, byMs: 20 },
] as const;
/** Prices within 1% count as equal, since a model's tokens vary by that much. */
const CHEAPER = 0.99;
const ROUNDING = 1e-9;

/** A candidate with the figure that it is judged by. */
export interface Entrant extends Candidate {
  /** Its score on each query. Where a wrong answer has a value, less its cost as a share of that value. */
  merit: Column;
  doubt: number;
}

export interface Picked {
  pick: Entrant;
  /** The others that are as good, within the margin. */
  peers: Entrant[];
  /** What set it apart from them, or what flattered the one that would be the pick otherwise. */
  by: 'merit' | 'price' | 'speed' | 'score' | 'order' | Flattery;
}

/** An unknown cost counts as none here, so such an entrant is taken at its best. */
export function entrantOf(
  candidate: Candidate,
  worth: number | undefined,
  scores = candidate.scores,
  doubt = 0,
): Entrant {
  const { costs } = candidate;
  const merit = worth && costs ? scores.map((score, at) => score - (costs[at] || 0) / worth) : scores;
  return { ...candidate, merit, doubt };
}

export function gapOf(a: Entrant, b: Entrant, upTo?: number): Gap {
  return pairedGap(a.merit, b.merit, { upTo, doubt: a.doubt + b.doubt, units: a.units });
}

export function isCheaper({ price: a }: Candidate, { price: b }: Candidate): boolean {
  return a !== null && b !== null && a < CHEAPER * b;
}

/** Those of them that no other is clearly faster than. */
export function fastestOf<T extends Candidate>(candidates: T[]): T[] {
  return FASTER.reduce((left, { at, ratio, byMs }) => {
    const beats = ({ [at]: a }: T, { [at]: b }: T): boolean =>
      a.value !== null &&
      b.value !== null &&
      b.low !== null &&
      (a.high ?? a.value) < b.low &&
      a.value <= ratio * b.value &&
      b.value - a.value >= byMs;
    return left.filter((it) => !left.some((other) => beats(other, it)));
  }, candidates);
}

/**
 * How far each entrant is behind the best. All are set against one leader, on the queries that they share with it, so
 * that neither a gap in one provider's scores nor a provider that nobody would take moves the others.
 */
export function shortfalls(entrants: Entrant[]): Map<Entrant, number> {
  const most = Math.max(...entrants.map(askedOf));
  const leader = entrants
    .filter((entrant) => askedOf(entrant) === most)
    .reduce((best, entrant) => (gapOf(entrant, best).value > 0 ? entrant : best));
  const leads = entrants.map((entrant) => gapOf(entrant, leader).value);
  const top = Math.max(...leads);
  return new Map(entrants.map((entrant, at) => [entrant, top - (leads[at] ?? 0)]));
}

/** The cheapest of those within the margin, or with a value for wrong answers the one that loses least. Undefined if there is nobody. */
export function pickAmong(entrants: Entrant[], { margin_points, wrong_answer_usd }: Decision): Picked | undefined {
  if (entrants.length === 0) return undefined;
  const shortfall = shortfalls(entrants);
  const behind = (entrant: Entrant): number => shortfall.get(entrant) ?? 0;
  const good = entrants.filter((it) => behind(it) <= (wrong_answer_usd ? 0 : margin_points / 100) + ROUNDING);
  const cheapest = good.filter((it) => !good.some((other) => isCheaper(other, it)));
  const fastest = fastestOf(cheapest);
  const [pick, next] = fastest.toSorted((a, b) =>
    Math.abs(behind(a) - behind(b)) > ROUNDING ? behind(a) - behind(b) : (a.price ?? 0) - (b.price ?? 0),
  );
  if (!pick) return undefined;
  const level = next && behind(next) - behind(pick) <= ROUNDING;
  const by =
    good.length === 1 ? 'merit' : cheapest.length === 1 ? 'price' : !next ? 'speed' : level ? 'order' : 'score';
  return { pick, peers: good.filter((it) => it !== pick), by };
}

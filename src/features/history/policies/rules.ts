import { groupBy, memo, sumKnown } from '../../../core/collections.js';
import type { TrialSummary } from '../../../core/trial.js';
import { clusterSums, PLAIN, type Unit, weightedMean } from '../../../stats/clusters.js';
import { sum } from '../../../stats/describe.js';

// Policies are chosen on some folds and scored on another (cross-fitting), so that no query is
// scored by a rule that was chosen with its help.

export const FOLDS = 5;
/** A type with fewer queries to choose on goes to the provider that is best overall. */
export const FEWEST_PER_TYPE = 10;
/** Of the fallbacks that score within this of the best, the cheapest is chosen. */
const AS_GOOD = 0.01;

/** What one trial gave. Null is unknown. */
export interface Try {
  trial?: TrialSummary;
  /** The unusable one that this trial stands in for. */
  before?: TrialSummary;
  score: number;
  usd: number | null;
  ms: number | null;
  /** It failed, found nothing or declined: what a caller can see without the gold. */
  unusable: boolean;
}

/** One query, with each provider's tries. Providers are known by their place. */
export interface Case {
  type: string | null;
  tries: Try[][];
  /** What it counts for, where the queries have weights or clusters. */
  unit?: Unit;
}

export function unitsIn(cases: Case[]): Unit[] | undefined {
  return cases[0]?.unit && cases.map(({ unit }) => unit ?? PLAIN);
}

export interface Routes {
  byType: Map<string, number>;
  otherwise: number;
}

export type Chain = readonly [first: number, second: number];

export function scoreOf(tries: readonly Try[] = []): number {
  let total = 0;
  for (const { score } of tries) total += score;
  return total / tries.length;
}

/** The place of the highest value; the first of equals. */
export function placeOfMost(values: number[]): number {
  return values.indexOf(Math.max(...values));
}

export function meanScores(cases: Case[]): number[] {
  return (cases[0]?.tries ?? []).map((_, provider) =>
    weightedMean(
      cases.map(({ tries }) => scoreOf(tries[provider])),
      unitsIn(cases),
    ),
  );
}

/** Each case's fold. Cases are dealt out type by type, so every fold has its share of each. A cluster stays in one. */
function foldsOf(cases: Case[]): number[] {
  const dealt = [...groupBy(cases, ({ type }) => type).values()].flat();
  const clusterOf = (one: Case): Case | number => one.unit?.cluster ?? one;
  const folds = new Map([...new Set(dealt.map(clusterOf))].map((cluster, place) => [cluster, place % FOLDS]));
  return cases.map((one) => folds.get(clusterOf(one)) ?? 0);
}

/** Each case's tries under the rule that was chosen without its fold. */
export function crossFit<Rule>(
  cases: Case[],
  choose: (cases: Case[]) => Rule,
  follow: (rule: Rule, one: Case) => Try[],
): Try[][] {
  const folds = foldsOf(cases);
  const rules = new Map<number | undefined, Rule>();
  return cases.map((one, place) => {
    const fold = folds[place];
    return follow(
      memo(rules, fold, () => choose(cases.filter((_, other) => folds[other] !== fold))),
      one,
    );
  });
}

/** A type leaves the provider that is best overall only for one that leads by more than a standard error. */
export function chooseRoutes(cases: Case[]): Routes {
  const otherwise = placeOfMost(meanScores(cases));
  const byType = new Map<string, number>();
  for (const [type, own] of groupBy(cases, (one) => one.type)) {
    if (type === null || own.length < FEWEST_PER_TYPE) continue;
    const leader = placeOfMost(meanScores(own));
    const each = own.map(({ tries }) => scoreOf(tries[leader]) - scoreOf(tries[otherwise]));
    const units = unitsIn(own);
    const gaps = units ? clusterSums(each, units) : each;
    if (sum(gaps) > Math.sqrt(sum(gaps.map((gap) => gap ** 2))) + 1e-9) byType.set(type, leader);
  }
  return { byType, otherwise };
}

export function followRoutes({ byType, otherwise }: Routes, { type, tries }: Case): Try[] {
  return tries[(type === null ? undefined : byType.get(type)) ?? otherwise] ?? [];
}

/** Where the first is unusable, the second's result stands, better or worse, and both are paid and waited for. */
export function followChain([first, second]: Chain, { tries }: Case): Try[] {
  const firsts = tries[first] ?? [];
  const backups = tries[second] ?? [];
  if (!firsts.some(({ unusable }) => unusable)) return firsts;
  return firsts.map((own, pass) => {
    const backup = own.unusable && backups[pass % backups.length];
    if (!backup) return own;
    return {
      trial: backup.trial,
      before: own.trial,
      score: backup.score,
      usd: sumKnown([own.usd, backup.usd]),
      ms: sumKnown([own.ms, backup.ms]),
      unusable: backup.unusable,
    };
  });
}

export function chooseChain(cases: Case[], chains: Chain[]): Chain {
  const traffic = sum(cases.map(({ unit }) => unit?.weight ?? 1));
  const options = chains.map((chain) => {
    let [score, usd] = [0, 0];
    for (const one of cases) {
      const tries = followChain(chain, one);
      const weight = one.unit?.weight ?? 1;
      for (const own of tries) {
        score += (weight * own.score) / tries.length;
        usd += (weight * (own.usd ?? Number.POSITIVE_INFINITY)) / tries.length;
      }
    }
    return { chain, score: score / traffic, usd };
  });
  const best = Math.max(...options.map(({ score }) => score));
  const [chosen] = options
    .filter(({ score }) => score >= best - AS_GOOD)
    .sort((a, b) => (a.usd === b.usd ? b.score - a.score : a.usd - b.usd));
  return chosen?.chain ?? [0, 1];
}

import { memo, sumKnown } from '../../../core/collections.js';
import { percent, points } from '../../../core/words.js';
import { FEWEST_QUERIES } from '../../../report/decision/contest.js';
import { type GapTest, type Sampling, testGaps } from '../../../report/gap-test.js';
import { exact, UNKNOWN } from '../../../report/metrics.js';
import { quantileOver } from '../../../report/quantiles.js';
import type { Metric } from '../../../report/types.js';
import { anytimeShare } from '../../../stats/betting.js';
import { weightedMean } from '../../../stats/clusters.js';
import { sum } from '../../../stats/describe.js';
import { ALPHA, clusteredMean, wilson } from '../../../stats/intervals.js';
import { weightedInterval, weightedShare } from '../../../stats/weighted.js';
import { type Candidate, candidatesOf, type PolicyRule } from './candidates.js';
import type { BandCases } from './cases.js';
import { meanScores, placeOfMost, scoreOf, type Try, unitsIn } from './rules.js';

/** A policy does as well as a provider if it is surely less than this far behind. */
const MARGIN = 0.02;
/** It costs clearly less if it surely costs under this share. */
const CHEAPER = 0.9;

export interface PolicyFigures {
  /** On the report's headline. */
  score: Metric;
  cost_per_success_usd: Metric;
  /** Of all the searching that a query waits for, failed calls included. */
  latency_p95_ms: Metric;
}

/** A way to use two or more providers. The test and the difference are against the best single one. */
export type Policy = PolicyRule &
  GapTest & {
    band: string;
    n: number;
    /** Providers that failed throughout, or have too few graded queries. */
    left_out: string[];
    figures: PolicyFigures;
    best_single: PolicyFigures & { name: string };
    p_adjusted: number;
    recommended: boolean;
    reason: string;
  };

type Design = Omit<Sampling, 'binary'>;

/** Each query's mean cost; null if any is unknown. */
function costsOf(queries: Try[][]): number[] | null {
  const costs = queries.flatMap(
    (tries) => sumKnown(tries.map(({ usd }) => (usd === null ? null : usd / tries.length))) ?? [],
  );
  return costs.length === queries.length ? costs : null;
}

function figuresOf(queries: Try[][], { stoppedEarly, units }: Design): PolicyFigures {
  const n = queries.length;
  const [scores, costs] = [queries.map((tries) => scoreOf(tries)), costsOf(queries)];
  const waits = queries.map((tries) => tries.flatMap(({ ms }) => ms ?? []));
  const plain = () => (stoppedEarly ? anytimeShare(scores) : wilson(sum(scores), n));

  return {
    score: { ...(units ? weightedShare(scores, units, { anytime: stoppedEarly }) : plain()), n },
    cost_per_success_usd: exact(costs && weightedMean(costs, units) / weightedMean(scores, units), n),
    latency_p95_ms: waits.flat().length === queries.flat().length ? quantileOver(waits, units, 0.95) : UNKNOWN,
  };
}

/**
 * A policy must do better than every single provider, not only than the one that came first by luck:
 * score higher, or do as well for clearly less. That is an intersection-union test (Berger 1982), which
 * needs no correction for the number of providers. `tried` policies share the error rate.
 */
function assess(field: BandCases, { rule, tries }: Candidate, tried: number, design: Design): Policy {
  const { band, cases, providers, binary, patchy = 0 } = field;
  const single = (place: number): Try[][] => cases.map((one) => one.tries[place] ?? []);
  const tests = new Map<number, GapTest>();
  const against = (place: number): GapTest =>
    memo(tests, place, () =>
      testGaps(
        cases.map((one, at) => scoreOf(tries[at]) - scoreOf(one.tries[place])),
        { ...design, binary },
      ),
    );
  const beats = (place: number): boolean => against(place).difference.value > 0 && against(place).p * tried < ALPHA;
  const undercuts = (place: number): boolean => {
    const [own, other] = [costsOf(tries), costsOf(single(place))];
    if (!own || !other || against(place).difference.low <= -MARGIN) return false;
    const { units, seed } = design;
    return (units ? weightedInterval(own, units, { wholes: other }) : clusteredMean(own, other, seed)).high < CHEAPER;
  };
  const best = placeOfMost(meanScores(cases));
  const places = [best, ...providers.keys()];
  const unbeaten = places.find((place) => !beats(place) && !undercuts(place));
  const combines = rule.kind === 'fallback' || rule.routes.length > 0;
  const gains = combines && unbeaten === undefined && places.some(beats);
  // The policy may fail on every query that is left out, and a single provider succeed.
  const holds = (place: number): boolean =>
    against(place).difference.low * (1 - patchy) - patchy > (undercuts(place) ? -MARGIN : 0);
  const recommended = gains && (patchy === 0 || places.every(holds));

  const name = providers[best]?.name ?? '';
  const rival = unbeaten ?? best;
  const gap = (place: number): string => {
    const { value, low, high } = against(place).difference;
    return `${value > 0 ? '+' : ''}${points(value)} points, 95% interval ${points(low)} to ${points(high)}`;
  };
  const reason = !combines
    ? 'No type is clearly served better by another provider.'
    : !gains
      ? `It shows no clear gain over ${providers[rival]?.name} alone (${gap(rival)}).`
      : !recommended
        ? `Its gain over ${name} (${gap(best)}) leaves out ${percent(patchy)} of the queries, which are ungraded and could undo it.`
        : beats(best)
          ? `It scores higher than ${name}, the best single provider (${gap(best)}).`
          : `It does as well as ${name}, the best single provider (${gap(best)}), and costs clearly less.`;
  return {
    band,
    ...rule,
    n: cases.length,
    left_out: field.leftOut,
    figures: figuresOf(tries, design),
    best_single: { name, ...figuresOf(single(best), design) },
    ...against(best),
    p_adjusted: Math.min(1, against(best).p * tried),
    recommended,
    reason,
  };
}

/** Replays each band's policies on the stored trials. */
export function policiesOf(fields: BandCases[], design: Design): Policy[] {
  const candidates = fields
    .filter(({ cases, providers }) => cases.length >= FEWEST_QUERIES && providers.length > 1)
    .flatMap((field) => candidatesOf(field).map((candidate) => ({ field, candidate })));
  return candidates.map(({ field, candidate }) =>
    assess(field, candidate, candidates.length, { ...design, units: unitsIn(field.cases) }),
  );
}

import { byText, groupBy } from '../../../core/collections.js';
import { perProvider } from '../../../core/trial.js';
import { listOf } from '../../../core/words.js';
import { PLAIN, weightedMean } from '../../../stats/clusters.js';
import type { BandCases } from './cases.js';
import {
  type Chain,
  chooseChain,
  chooseRoutes,
  crossFit,
  FEWEST_PER_TYPE,
  followChain,
  followRoutes,
  type Try,
} from './rules.js';

/** What to deploy: the rule that all the queries choose. `rule` says it in words. */
export type PolicyRule = { rule: string } & (
  | { kind: 'by_type'; routes: { type: string; provider: string }[]; otherwise: string }
  | {
      kind: 'fallback';
      first: string;
      second: string;
      /** The share of the first's trials that go on to the second. */
      fallback_rate: number;
    }
);

export interface Candidate {
  rule: PolicyRule;
  /** For each case, what the rule chosen without it gave. */
  tries: Try[][];
}

const TYPES_NAMED = 8;

function byType({ cases, providers }: BandCases): Candidate[] {
  const types = [...groupBy(cases, ({ type }) => type).values()];
  if (types.length < 2 || !types.some((own) => own[0]?.type !== null && own.length >= FEWEST_PER_TYPE)) return [];
  const chosen = chooseRoutes(cases);
  const otherwise = providers[chosen.otherwise]?.name ?? '';
  const routes = [...chosen.byType]
    .map(([type, place]) => ({ type, provider: providers[place]?.name ?? '' }))
    .sort((a, b) => byText(a.type, b.type));
  const parts = [...perProvider(routes)].map(([provider, own]) => {
    const named = own.slice(0, TYPES_NAMED).map(({ type }) => type);
    return `${listOf(own.length > TYPES_NAMED ? [...named, `${own.length - TYPES_NAMED} more`] : named)} to ${provider}`;
  });
  const rule = `Send ${[...parts, `${parts.length > 0 ? 'the rest' : 'every type'} to ${otherwise}`].join('; ')}.`;
  return [{ rule: { kind: 'by_type', rule, routes, otherwise }, tries: crossFit(cases, chooseRoutes, followRoutes) }];
}

function fallback({ cases, providers }: BandCases): Candidate[] {
  // Whether a provider is ever unusable owes nothing to the scores, so all folds may decide it.
  const unusable = providers.map((_, place) =>
    cases.flatMap(({ tries }) => tries[place] ?? []).map((own) => own.unusable),
  );
  const chains = providers.flatMap((first, a) =>
    providers.flatMap((second, b): Chain[] => {
      const dearer = first.price && second.price && first.price.usdPer1k > second.price.usdPer1k;
      return a !== b && !dearer && unusable[a]?.includes(true) ? [[a, b]] : [];
    }),
  );
  if (chains.length === 0) return [];
  const chosen = chooseChain(cases, chains);
  const [first = '', second = ''] = chosen.map((place) => providers[place]?.name);
  const own = unusable[chosen[0]] ?? [];
  const units = cases[0]?.unit && cases.flatMap(({ tries, unit = PLAIN }) => (tries[chosen[0]] ?? []).map(() => unit));
  const rule = `Ask ${first}; on an error, no hits or a declined answer, ask ${second}.`;
  return [
    {
      rule: { kind: 'fallback', rule, first, second, fallback_rate: weightedMean(own.map(Number), units) },
      tries: crossFit(cases, (some) => chooseChain(some, chains), followChain),
    },
  ];
}

/** The policies that these queries and providers give something to work with. */
export function candidatesOf(field: BandCases): Candidate[] {
  return [...byType(field), ...fallback(field)];
}

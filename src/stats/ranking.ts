import { sum } from './describe.js';

/** One place in a ranking. Results of one `group` are copies of each other. */
export interface Ranked {
  grade: number;
  group: number;
}

export interface RankingScores {
  /** trec_eval's `success`. */
  hit: number;
  /** `P`: always out of K, so returning fewer results earns nothing. */
  precision: number;
  /** `recip_rank`. */
  reciprocalRank: number;
  /** `recall`. 0 where the pool holds nothing relevant. */
  recall: number;
  /** `ndcg_cut`: the gain is the grade, whatever counts as relevant. */
  ndcg: number;
}

function discounted(gains: readonly number[]): number {
  return sum(gains.map((gain, index) => gain / Math.log2(index + 2)));
}

/**
 * Scores the first `depth` results as trec_eval does. `pool` holds the grade of every known document.
 * A copy earns only what it adds to the best copy above it, so a group counts once.
 */
export function scoreRanking(
  ranking: readonly Ranked[],
  pool: readonly number[],
  depth: number,
  relevantGrade: number,
): RankingScores {
  const best = new Map<number, number>();
  const relevantRanks: number[] = [];
  const gains = ranking.slice(0, depth).map(({ grade, group }, index) => {
    const before = best.get(group) ?? 0;
    if (grade >= relevantGrade && before < relevantGrade) relevantRanks.push(index + 1);
    best.set(group, Math.max(before, grade));
    return Math.max(0, grade - before);
  });
  const useful = pool.filter((grade) => grade > 0).sort((a, b) => b - a);
  const relevant = useful.filter((grade) => grade >= relevantGrade).length;
  const ideal = discounted(useful.slice(0, depth));
  const [first] = relevantRanks;
  return {
    hit: first === undefined ? 0 : 1,
    precision: relevantRanks.length / depth,
    reciprocalRank: first === undefined ? 0 : 1 / first,
    recall: relevant === 0 ? 0 : relevantRanks.length / relevant,
    ndcg: ideal === 0 ? 0 : discounted(gains) / ideal,
  };
}

import type { Warning } from '../../../core/run.js';
import { keyOf, perProvider } from '../../../core/trial.js';
import { count, listOf, shorten } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import type { ReportPart } from '../../../report/part.js';
import { headlineTrials } from '../../../report/scores.js';
import { totalOf } from '../../../report/tally.js';
import type { MissCause } from '../causes.js';
import { type DoubtedGold, doubtedGold } from './doubted.js';
import { type Grades, gradesOf, unjudgedWarnings } from './pool.js';
import { missesIn, misses as tally } from './tallies.js';

/** Why one provider's trials fell short on the headline. */
export interface ProviderMisses {
  name: string;
  misses: number;
  provider_faults: number;
  our_faults: number;
  causes: Record<MissCause, number>;
  /** The first miss of each cause. */
  examples: { cause: MissCause; query_id: string; evidence: string }[];
}

export interface GradeFields {
  grades: Grades;
  misses: ProviderMisses[];
  doubted_gold: DoubtedGold[];
}

function countMisses(data: RunData): ProviderMisses[] {
  const found = missesIn(data);
  if (found.size === 0) return [];
  const counted = headlineTrials(data);
  return data.providers
    .filter(({ baseline }) => !baseline)
    .map(({ name }) => {
      const total = (key: Parameters<typeof tally.count>[1]): number => totalOf(tally, data, name, key);
      const examples = new Map<MissCause, ProviderMisses['examples'][number]>();
      for (const trial of counted.get(name) ?? []) {
        const miss = found.get(keyOf(trial));
        if (!miss || examples.has(miss.cause)) continue;
        const asked = shorten(data.queries.get(trial.queryId)?.query ?? '', 80);
        examples.set(miss.cause, {
          ...miss,
          evidence: `${miss.evidence} The query: "${asked}"`,
          query_id: trial.queryId,
        });
      }
      const causes = {
        call_failed: total('call_failed'),
        not_retrieved: total('not_retrieved'),
        ranked_low: total('ranked_low'),
        snippet_lacked_fact: total('snippet_lacked_fact'),
        cut_off: total('cut_off'),
        misread: total('misread'),
        unknown: total('unknown'),
      };
      return {
        name,
        misses: total('all'),
        provider_faults: total('provider'),
        our_faults: total('ours'),
        causes,
        examples: [...examples.values()],
      };
    });
}

function doubtWarnings(doubted: DoubtedGold[]): Warning[] {
  const message = `On ${count(doubted.length, 'query', 'queries')}, such as ${doubted[0]?.query_id}, all providers led to the same answer and the criteria reject it. The gold answer may be stale: check it.`;
  return doubted.length > 0 ? [{ code: 'stale_gold', message }] : [];
}

function ownIdWarnings({ trials }: RunData): Warning[] {
  const byProvider = perProvider(trials.filter(({ facts }) => facts.grading?.ownId));
  const counts = [...byProvider].map(
    ([name, own]) => `${name} on ${count(new Set(own.map(({ queryId }) => queryId)).size, 'query', 'queries')}`,
  );
  const message = `A hit has its query's own id, and lowers nDCG and the other ranked figures, for ${listOf(counts)}. BEIR drops such hits. To do the same, set "ignore_identical_ids: true" and run again.`;
  return counts.length > 0 ? [{ code: 'identical_ids', message }] : [];
}

export const gradePart: ReportPart<Partial<GradeFields>> = async (data) => {
  const [grades, misses] = [gradesOf(data), countMisses(data)];
  const doubted = misses.length > 0 ? doubtedGold(data) : [];
  return {
    fields: { ...(grades && { grades }), ...(misses.length > 0 && { misses, doubted_gold: doubted }) },
    warnings: [...(grades ? unjudgedWarnings(data) : []), ...ownIdWarnings(data), ...doubtWarnings(doubted)],
  };
};

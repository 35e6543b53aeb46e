import type { Query } from '../../core/query.js';
import { keyOf, type Trial, type TrialSummary } from '../../core/trial.js';
import { percent } from '../../core/words.js';
import type { RunData } from '../../report/data.js';
import { headlineTrials, scoresOf } from '../../report/scores.js';

const SHOWN = 3;
/** How many characters are quoted before the answer in a result. */
const LEAD_IN = 30;

/** How one provider did on a query, and what it gave. */
export interface Side {
  better: boolean;
  outcome: string;
  gave: string;
}

export interface Example {
  query: string;
  /** The pick's, then the rival's. */
  sides: Side[];
}

function fromAnswer(text: string, { answers = [] }: Query): string {
  const at = answers.map((answer) => text.toLowerCase().indexOf(answer.toLowerCase())).find((place) => place >= 0) ?? 0;
  const start = text.lastIndexOf(' ', at - LEAD_IN);
  return start > 0 ? `…${text.slice(start + 1)}` : text;
}

function gave({ state, score, facts, detail: { answer, answerRank, hits } }: Trial, query: Query): string {
  if (facts.failure) return `The call failed: ${facts.failure.message}`;
  if (answer) return answer;
  const rank = (score && answerRank) || 1;
  const hit = hits[rank - 1];
  if (!hit) return state === 'empty' ? 'Nothing came back.' : '';
  return `Result ${rank}: ${fromAnswer(hit.text, query) || hit.title || hit.url || hit.id}`;
}

function outcomeOf(headline: string, score: number, binary: boolean): string {
  if (!binary || !/^accuracy$|@/.test(headline)) return `Score ${percent(score)}`;
  if (headline === 'accuracy') return score ? 'Right' : 'Wrong';
  return score ? 'Found' : 'Missed';
}

/**
 * The queries on which the two differ most, and among equals the first in the run's shuffled order. Where each did
 * better on some, each gets at least one, so that the examples do not hide the pick's losses.
 */
export async function examplesOf(data: RunData, pick: string, rival: string): Promise<Example[]> {
  const counted = headlineTrials(data);
  const [own, other] = [scoresOf(counted.get(pick) ?? []), scoresOf(counted.get(rival) ?? [])];
  const gaps = [...own.byQuery]
    .map(([id, score]) => ({ id, gap: score - (other.byQuery.get(id) ?? score) }))
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
  const [wins, losses] = [gaps.filter(({ gap }) => gap > 1e-9), gaps.filter(({ gap }) => gap < -1e-9)];
  const [more, fewer] = wins.length >= losses.length ? [wins, losses] : [losses, wins];
  const chosen = [...more.slice(0, SHOWN - 1), ...fewer, ...more.slice(SHOWN - 1)].slice(0, SHOWN);
  if (chosen.length === 0) return [];
  const stored = await data.store.trials.ofQueries(
    data.scoring.id,
    chosen.map(({ id }) => id),
  );
  const details = new Map(stored.map((trial) => [keyOf(trial), trial.detail]));
  return chosen.flatMap(({ id, gap }) => {
    const query = data.queries.get(id);
    if (!query) return [];
    const side = (name: string, score: number, better: boolean): Side => {
      // Of several repeats, the one nearest to their mean is quoted.
      const distance = (trial: TrialSummary): number => Math.abs((trial.score ?? Number.POSITIVE_INFINITY) - score);
      const [trial] = (counted.get(name) ?? [])
        .filter((it) => it.queryId === id)
        .sort((a, b) => distance(a) - distance(b));
      const detail = trial && details.get(keyOf(trial));
      const outcome = outcomeOf(data.scoring.headline, score, own.binary && other.binary);
      return { better, outcome, gave: detail ? gave({ ...trial, detail }, query) : '' };
    };
    return {
      query: query.query,
      sides: [side(pick, own.byQuery.get(id) ?? 0, gap > 0), side(rival, other.byQuery.get(id) ?? 0, gap < 0)],
    };
  });
}

import { type Hit, onlyAnId } from '../../core/hit.js';
import { type Query, statesGold } from '../../core/query.js';
import type { Outcome } from '../../core/trial.js';
import { checkCanaries } from '../../engine/judging/canaries.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { readable, readableText } from '../../engine/judging/fence.js';
import { describeJudging, estimateJudging, judgingCapacity } from '../../engine/judging/judge.js';
import { goldOf } from '../../engine/judging/quantity.js';
import { judgeModels, typicalHitTokens } from '../../engine/models/models.js';
import type { Step } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { asksForList } from '../lists/index.js';
import { findLeaks } from './leaks.js';
import { GROUP_CHARACTERS, judgeHit, judgeHits, judgesInGroups } from './recall-judge.js';
import { firstHolder, recallOf, recallOfList, recallPool, recallsInPool } from './recall-ranks.js';

const HOW_TO_GRADE =
  'Add literal "answers" to the rows or set models.judge, then run "searchproof rescore --queries FILE": no search is repeated. To grade by hand instead, set "grade_results: true" and rescore.';

export const NO_TEXT =
  'The saved results have no text to read or judge. Use "protocol: retrieval" with "qrels" to grade them by their ids.';

/** Saved results may be bare ids. Then a query that they lack is no more gradable by its text than the others. */
export function lacksText({ facts, detail: { hits } }: StageTrial): boolean {
  return facts.idsOnly === true || (hits.length > 0 && hits.every(onlyAnId));
}

export function rankByRules(answers: string[], hits: readonly Pick<Hit, 'title' | 'text'>[]): number | null {
  const holdsAnswer = answerFinder(answers);
  return hits.findIndex(({ title, text }) => holdsAnswer(text) || holdsAnswer(title)) + 1 || null;
}

/** The rules read as much of each hit as a model would. */
export function recallByRules({ config, query }: StageTrial, hits: readonly Hit[]): number | null {
  const { max_hit_characters } = config.settings;
  return rankByRules(
    goldOf(query),
    hits.map((hit) => readableText(hit, max_hit_characters)),
  );
}

export function leaksIn(query: Query, hits: readonly Hit[]): Findings['facts'] {
  const leaks = query.unanswerable ? [] : findLeaks(query, hits);
  return leaks.length > 0 ? { leaks: leaks.slice(0, 10) } : {};
}

/** Notes the hits that look like a copy of the answer key. */
export const flagLeaks: Step = { run: async ({ query, detail }) => ({ facts: leaksIn(query, detail.hits) }) };

async function findAnswer(trial: StageTrial, hits: Hit[]): Promise<Findings & { value: Outcome }> {
  const { session, config, query } = trial;
  const read = (hit: Hit): Hit => readable(hit, config.settings.max_hit_characters);
  if (asksForList(query)) return recallOfList(trial, hits);
  if (recallsInPool(session, query))
    return { value: { ungraded: 'It is not judged yet.' }, facts: { recalledInPool: true } };
  if (judgeModels(session.config).length > 0)
    return recallOf(session, await firstHolder(hits, (hit) => judgeHit(session, query, read(hit))));
  if (!statesGold(query)) return { value: { ungraded: `The rules judge needs literal answers. ${HOW_TO_GRADE}` } };
  return recallOf(session, { rank: recallByRules(trial, hits) });
}

/** Finds the first hit that holds the whole answer by itself, and measures `ar@k`. The outcome is `ar@K`. */
export const recall: Step<[hits: Hit[]], Outcome> = {
  judgesHits: true,
  async run(trial, hits) {
    if (trial.query.unanswerable)
      return { value: { ungraded: 'The query is unanswerable, so there is no answer to find.' } };
    const found = await findAnswer(trial, hits);
    return { ...found, facts: { ...leaksIn(trial.query, hits), ...found.facts } };
  },
  async describe({ config, queries }) {
    const more = [judgesInGroups(config) ? ['recall-group'] : [], queries.some(asksForList) ? ['recall-list'] : []];
    if (judgeModels(config).length > 0) return describeJudging(config, 'recall', ...more.flat());
    const { grade_results, qrels, max_hit_characters } = config.settings;
    const gradable = grade_results || qrels !== undefined || queries.some(statesGold);
    const message = `Nothing in this run can be graded: no query has literal answers, and there is no model to judge. For a verdict on bare questions, export a model's key, such as OPENAI_API_KEY. If you have a settings file, also put "compare: true" in it. The results are still collected. ${HOW_TO_GRADE}`;
    return {
      method: { recall_judge: 'rules 2', max_hit_characters },
      warnings: gradable ? [] : [{ code: 'nothing_gradable', message }],
    };
  },
  estimate(setup, { record }, query) {
    if (record.baseline || query.unanswerable) return [];
    const { config, providers } = setup;
    const { results } = config.settings;
    const hits = statesGold(query) && !asksForList(query) ? Math.ceil(results / 2) : results;
    const tokens = hits * typicalHitTokens(config);
    const shared = Math.max(1 / providers.length, (4 * tokens) / GROUP_CHARACTERS);
    const calls = asksForList(query) ? 1 : recallsInPool(setup, query) ? shared : hits;
    return estimateJudging(config, { calls, inputTokens: 300 + query.query.length / 4 + tokens / calls });
  },
  capacity: judgingCapacity,
  before: (session) =>
    checkCanaries(session, 'a result', async (query, text) => {
      const hit = { url: '', title: '', text, date: null };
      const grouped = judgesInGroups(session.config) && (await judgeHits(session, query, [[hit]]))(hit);
      return { subject: '', reply: {}, ...(grouped || (await judgeHit(session, query, hit))) };
    }),
  pool: { wanted: recallsInPool, reopens: Infinity, run: recallPool },
};

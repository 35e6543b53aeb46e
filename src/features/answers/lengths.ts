import { memo } from '../../core/collections.js';
import type { Query } from '../../core/query.js';
import { fold } from '../../core/scripts.js';
import { foldedFinder } from '../../engine/judging/contains.js';
import { readableText } from '../../engine/judging/fence.js';
import { perSession } from '../../engine/session.js';
import type { Step } from '../../engine/stage.js';
import type { StageTrial } from '../../engine/trial.js';
import { sum } from '../../stats/describe.js';

/** How many other queries' answers are looked for in each trial's text. */
const DECOYS = 4;
/** Too wide for an answer to be read across two texts. */
const GAP = '\n........\n';

const goldQueries = perSession(async ({ queries }) => {
  const all = queries.filter(({ answers, unanswerable }) => answers?.length && !unanswerable);
  return { all, places: new Map(all.map(({ id }, at) => [id, at])), finders: new Map<Query, Finder>() };
});
type Finder = (folded: string) => boolean;

/**
 * In how many cases the text holds the answer to another query, and of how many. Those are the queries just before it in
 * the shuffled order, so that a run can grow. One whose answer is this query's own, or is named by it, is no test of chance.
 */
async function chanceOf({ session, query }: StageTrial, text: string): Promise<[number, number] | undefined> {
  const { all, places, finders } = await goldQueries(session);
  const place = places.get(query.id);
  if (place === undefined) return undefined;
  const own = fold([query.query, ...(query.answers ?? [])].join('\n'));
  const decoys = all
    .slice(Math.max(0, place - DECOYS), place)
    .map((other) => memo(finders, other, () => foldedFinder(other.answers ?? [])))
    .filter((holds) => !holds(own));
  if (decoys.length === 0) return undefined;
  const folded = fold(text);
  return [decoys.filter((holds) => holds(folded)).length, decoys.length];
}

/** Measures how much text the provider sent, and how often that much would pass for an answer by chance. */
export const measureText: Step = {
  async run(trial) {
    const { config, provider, facts, detail } = trial;
    if (provider.record.baseline || facts.failure || facts.idsOnly) return {};
    if (provider.api.research) {
      const report = detail.answer ?? '';
      return { measures: { report_characters: report.length, chance_recall: await chanceOf(trial, report) } };
    }
    const { hits } = detail;
    const cap = config.settings.max_hit_characters;
    const characters = sum(hits.map(({ title, text }) => title.length + text.length));
    const read = hits.map((hit) => readableText(hit, cap)).map(({ title, text }) => title + GAP + text);
    return {
      measures: {
        snippet_tokens: characters / 4,
        hit_characters: [characters, hits.length],
        hits_cut: [hits.filter(({ text }) => text.length > cap).length, hits.length],
        chance_recall: await chanceOf(trial, read.join(GAP)),
      },
    };
  },
};

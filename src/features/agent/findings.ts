import { memo } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import type { Step } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { rankByRules } from '../answers/index.js';
import { traceAnswer } from '../grades/index.js';
import { type Terms, termsOf } from './terms.js';
import { toolsOf, type Use } from './tools/tools.js';

/** Each distinct hit that the agent read, whole and as it read it, and the places in that list of each call's hits. */
function gather(uses: Use[]): { hits: Hit[]; read: Hit[]; places: number[][] } {
  const [hits, read]: [Hit[], Hit[]] = [[], []];
  const byUrl = new Map<string, number[]>();
  const places = uses.map((use) =>
    use.read.map((seen, rank) => {
      const hit = use.hits[rank] ?? seen;
      const same = memo(byUrl, hit.url, () => []);
      const place = same.find((at) => hits[at]?.text === hit.text) ?? hits.length;
      if (place === hits.length) same.push(place);
      [hits[place], read[place]] = [hit, seen];
      return place;
    }),
  );
  return { hits, read, places };
}

/** What an agent's calls say of its trial. */
export function toolFindings(trial: StageTrial, terms: Terms, uses: Use[]) {
  const found = toolsOf(terms).map((tool) => {
    const own = uses.filter(({ step }) => step.kind === tool.name);
    const { facts, measures, spend } = tool.findings(trial, own);
    const counts = {
      [`${tool.name}_calls`]: own.length,
      [`failed_${tool.name}_calls`]: own.filter(({ failure }) => failure).length,
    };
    return { facts, spend, measures: { ...counts, ...measures } };
  });
  const all = <Part extends 'facts' | 'spend' | 'measures'>(part: Part): Findings[Part] =>
    Object.assign({}, ...found.map((each) => each[part]));
  const { hits, places } = gather(uses);
  const toolCalls = uses.map(({ usd, read }, at) => ({
    usd,
    hits: places[at] ?? [],
    answerRank: rankByRules(trial.query.answers ?? [], read) ?? undefined,
  }));
  return { facts: all('facts'), spend: all('spend'), measures: all('measures'), detail: { hits, toolCalls } };
}

/** Notes where what the agent read held the answer. There are too many hits to ask a model about each. */
export const traceReading: Step<[uses: Use[]]> = {
  async run(trial, uses) {
    const { session, query, provider } = trial;
    const found = await traceAnswer.run(trial, gather(uses).read);
    if (!found.facts?.trace) return found;
    const { read_results: read } = termsOf(session.config, provider);
    const searches = uses.filter(({ step }) => step.kind === 'search');
    const ranks =
      read === undefined ? [] : searches.flatMap(({ hits }) => rankByRules(query.answers ?? [], hits) ?? []);
    const agent = {
      searches: searches.length,
      failed: searches.filter(({ failure }) => failure).length,
      ...(read !== undefined && ranks.length > 0 && Math.min(...ranks) > read && { unreadRank: Math.min(...ranks) }),
    };
    return { ...found, facts: { trace: { ...found.facts.trace, agent } } };
  },
};

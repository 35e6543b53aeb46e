import { InputError } from '../../core/errors.js';
import { type Query, statesGold } from '../../core/query.js';
import type { Draft } from '../../core/research.js';
import type { Outcome } from '../../core/trial.js';
import { criteriaOf } from '../../engine/judging/criteria.js';
import { describeJudging } from '../../engine/judging/judge.js';
import { judgeModels } from '../../engine/models/models.js';
import type { Setup } from '../../engine/session.js';
import { type Step, together } from '../../engine/stage.js';
import { estimateAnswerJudging, judgeAnswer, leaksIn } from '../answers/index.js';
import { allMissing, asksForList, listFindings } from '../lists/index.js';
import { scoreOf } from './citations/figures.js';
import { describeChecking, estimateChecking } from './citing.js';
import { checkClaimCanaries } from './claims.js';
import { runJob } from './jobs.js';

/** For the plan, which is made before any report is. */
const TYPICAL = { pages: 25, claims: 50, characters: 30_000 };

const hasJudge = ({ config }: Setup): boolean => judgeModels(config).length > 0;

export const researchHeadline = (setup: Setup): string => (hasJudge(setup) ? 'claims_backed' : 'url_validity');

function isGradable(setup: Setup, query: Query): boolean {
  return hasJudge(setup) ? Object.values(criteriaOf(query)).some(Boolean) : statesGold(query);
}

/** The trial's report. A failure gives none. */
export const writeReport: Step<[], Draft | null> = {
  async run(trial) {
    const { name, api } = trial.provider;
    if (!api.research) throw new Error(`${name} writes no reports.`);
    const ending = await runJob(trial, api.research);
    const retried = ending.retried ? { retried: true } : {};
    if ('failure' in ending) return { value: null, facts: { ...retried, failure: ending.failure } };
    return {
      value: ending.draft,
      facts: { ...retried, latenciesMs: ending.latencyMs === null ? [] : [ending.latencyMs] },
    };
  },
  async describe({ config, providers, live }) {
    const unable = providers.find(({ api }) => !api.research);
    if (unable) {
      throw new InputError({
        message: `"${unable.name}" is a search provider and writes no reports.`,
        fix: 'The research protocol takes providers such as parallel-research, and saved reports with "use: file".',
      });
    }
    const notices = new Set(providers.flatMap(({ api }) => (live && api.research?.notice) || []));
    return {
      evidence: { research_timeout_minutes: config.settings.research.timeout_minutes },
      warnings: [...notices].map((message) => ({ code: 'terms', message })),
    };
  },
  estimate(_, { name, api: { research, mayCharge } }) {
    const { usd = null, worstUsd = null } = research ?? {};
    const priceFix = `Set max_job_usd on provider "${name}".`;
    return [{ target: name, purpose: 'search', calls: 1, usd, worstUsd, mayCharge, priceFix }];
  },
};

/** Checks a report's pages and claims, and looks in the pages for the answer key. The cited pages become the trial's hits. */
export const checkReport: Step<[draft: Draft], Outcome> = {
  async run(trial, draft) {
    const { value: read, measures, facts, detail } = await (await import('./check.js')).checkTrial(trial, draft);
    const { text, pages } = detail.citations;
    const hits = pages.map(({ url, title }) => ({ url, title, text: '', date: null }));
    const value = scoreOf(facts.citations, researchHeadline(trial.session));
    const leaks = leaksIn(trial.query, read);
    return { value, measures, facts: { ...facts, ...leaks }, detail: { ...detail, answer: text, hits } };
  },
  before: checkClaimCanaries,
  async describe(setup) {
    const checking = await describeChecking(setup);
    const lists = setup.queries.some(asksForList) ? ['judge-list'] : [];
    const graded = setup.queries.some((query) => isGradable(setup, query));
    return together(checking, graded && (await describeJudging(setup.config, 'judge', ...lists)));
  },
  estimate: (setup, _, query) => [
    ...estimateChecking(setup, TYPICAL.pages, TYPICAL.claims),
    ...(isGradable(setup, query) ? estimateAnswerJudging(setup.config, query, TYPICAL.characters) : []),
  ],
};

/** Links and references can give the vendor away, or hold the answer by chance. */
export async function withoutCitations(report: string): Promise<string> {
  return (await import('./citations/plain.js')).plainReport(report);
}

/** Measures `accuracy`, where the query has criteria that can be judged. No report is a wrong answer. */
export const judgeReport: Step = {
  async run({ session, query, facts, detail }) {
    if (!isGradable(session, query)) return {};
    if (!detail.citations?.text.trim())
      return { measures: { ...listFindings(query, allMissing(query)).measures, accuracy: false } };
    const verdict = await judgeAnswer(session, query, await withoutCitations(detail.citations.text));
    const { subject, label, votes } = verdict;
    const list = listFindings(query, verdict.mistakes);
    return {
      facts: { ...list.facts, judged: [...(facts.judged ?? []), { kind: 'answer', subject, label, votes }] },
      measures: { ...list.measures, accuracy: label === null ? undefined : label === 'CORRECT' },
    };
  },
};

import { InputError } from '../../core/errors.js';
import type { Query } from '../../core/query.js';
import type { Draft } from '../../core/research.js';
import { criteriaOf } from '../../engine/judging/criteria.js';
import { describeJudging } from '../../engine/judging/judge.js';
import { judgeModels } from '../../engine/models/models.js';
import type { Setup } from '../../engine/session.js';
import type { Stage } from '../../engine/stage.js';
import type { OpenTrial, Outcome } from '../../engine/trial.js';
import { estimateAnswerJudging, judgeAnswer } from '../answers/judge.js';
import { scoreOf, tallyOf } from './citations/figures.js';
import { describeChecking, estimateChecking } from './citing.js';
import { checkClaimCanaries } from './claims.js';
import { runJob } from './jobs.js';

/** For the plan, which is made before any report is. */
const TYPICAL = { pages: 25, claims: 50, characters: 30_000 };

const hasJudge = ({ config }: Setup): boolean => judgeModels(config).length > 0;

export const researchHeadline = (setup: Setup): string => (hasJudge(setup) ? 'claims_supported' : 'url_validity');

function isGradable(setup: Setup, query: Query): boolean {
  return hasJudge(setup) ? Object.values(criteriaOf(query)).some(Boolean) : Boolean(query.answers?.length);
}

export const researching: Stage = {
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

/** The trial's report. A failure is noted on the trial and gives none. */
export async function writeReport(trial: OpenTrial): Promise<Draft | null> {
  const { provider, facts } = trial;
  if (!provider.api.research) throw new Error(`${provider.name} writes no reports.`);
  const ending = await runJob(trial, provider.api.research);
  if ('failure' in ending) {
    facts.failure = ending.failure;
    return null;
  }
  if (ending.latencyMs !== null) facts.latenciesMs.push(ending.latencyMs);
  return ending.draft;
}

export const checkingReports: Stage = {
  before: checkClaimCanaries,
  async describe(setup) {
    const checking = await describeChecking(setup);
    const graded = setup.queries.some((query) => isGradable(setup, query));
    const { method, texts } = graded ? await describeJudging(setup.config, 'judge') : { method: {}, texts: {} };
    return { ...checking, method: { ...checking.method, ...method }, texts: { ...checking.texts, ...texts } };
  },
  estimate: (setup, _, query) => [
    ...estimateChecking(setup, TYPICAL.pages, TYPICAL.claims),
    ...(isGradable(setup, query) ? estimateAnswerJudging(setup.config, query, TYPICAL.characters) : []),
  ],
};

/** Checks a report's pages and claims. The cited pages become the trial's hits. */
export async function checkReport(trial: OpenTrial, draft: Draft): Promise<Outcome> {
  const check = await (await import('./check.js')).checkTrial(trial, draft);
  trial.detail.answer = check.text;
  trial.detail.hits = check.pages.map(({ url, title }) => ({ url, title, text: '', date: null }));
  return scoreOf(tallyOf(check), researchHeadline(trial.session));
}

/** Measures `accuracy`, where the query has criteria that can be judged. No report is a wrong answer. */
export async function judgeReport(trial: OpenTrial): Promise<void> {
  const { session, query, facts, detail } = trial;
  if (!isGradable(session, query)) return;
  if (!detail.citations?.text.trim()) return trial.measure('accuracy', false);
  // Without its links and references, which can give the vendor away or hold the answer by chance.
  const { plainReport } = await import('./citations/plain.js');
  const { subject, label, votes } = await judgeAnswer(session, query, plainReport(detail.citations.text));
  facts.judged = [...(facts.judged ?? []), { kind: 'answer', subject, label, votes }];
  if (label !== null) trial.measure('accuracy', label === 'CORRECT');
}

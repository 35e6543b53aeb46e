import { describeJudging, judgingCapacity } from '../../engine/judging/judge.js';
import { describeLookUps, estimateLookUps } from '../../engine/pages/pages.js';
import type { Setup } from '../../engine/session.js';
import type { Description, Estimate, Step } from '../../engine/stage.js';
import { GEMINI_TERMS } from '../../providers/research/gemini.js';
import { estimateClaims } from './claims.js';

const wanted = ({ config }: Setup): boolean => config.settings.check_citations;

export async function describeChecking(setup: Setup): Promise<Description> {
  const { max_claims, follow_gemini_links } = setup.config.settings.research;
  const [judging, lookUps] = [
    await describeJudging(setup.config, 'claim', 'claim-screen'),
    await describeLookUps(setup),
  ];
  const message = `research.follow_gemini_links is on. ${GEMINI_TERMS}`;
  return {
    method: {
      ...judging.method,
      ...lookUps.method,
      ...(judging.method && { max_claims }),
      follow_gemini_links,
      citation_rules: 'version 2',
    },
    texts: judging.texts,
    warnings: follow_gemini_links ? [{ code: 'gemini_links', message }] : [],
  };
}

/** For a text with so many cited pages and claims. One call in ten is added for telling claims from other sentences. */
export function estimateChecking(setup: Setup, pages: number, claims: number): Estimate[] {
  const judged = Math.min(claims, setup.config.settings.research.max_claims);
  return [...estimateLookUps(setup, pages), ...estimateClaims(setup.config, Math.ceil(judged * 1.1))];
}

/** Checks the citations of the trial's answer, if `check_citations` is set. A marker such as [2] means the second result. */
export const checkAnswerCitations: Step = {
  async run(trial) {
    const { answer, hits } = trial.detail;
    if (!answer || !wanted(trial.session) || trial.facts.declined) return {};
    const numbered = hits.map(({ url, title }, at) => ({ url, title, label: String(at + 1) }));
    const { checkTrial } = await import('./check.js');
    return checkTrial(trial, { text: answer, numbered: numbered.filter(({ url }) => url) });
  },
  async describe(setup) {
    if (!wanted(setup)) return {};
    const described = await describeChecking(setup);
    return { ...described, method: { ...described.method, check_citations: true } };
  },
  estimate: (setup) => (wanted(setup) ? estimateChecking(setup, 2, 2) : []),
  capacity: (setup) => (wanted(setup) ? judgingCapacity(setup) : 0),
};

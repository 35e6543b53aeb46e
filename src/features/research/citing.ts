import { describeJudging, judgingCapacity } from '../../engine/judging/judge.js';
import { describeLookUps, estimateLookUps } from '../../engine/pages/pages.js';
import type { Setup } from '../../engine/session.js';
import { type Description, type Estimate, type Step, together } from '../../engine/stage.js';
import { GEMINI_TERMS } from '../../providers/research/gemini.js';
import { estimateClaims } from './claims.js';

const wanted = ({ config }: Setup): boolean => config.settings.check_citations;

export async function describeChecking(setup: Setup): Promise<Description> {
  const { max_claims, follow_gemini_links } = setup.config.settings.research;
  const judging = await describeJudging(setup.config, 'claim', 'claim-screen');
  const message = `research.follow_gemini_links is on. ${GEMINI_TERMS}`;
  return together(judging, await describeLookUps(setup), {
    method: { ...(judging.method && { max_claims }), follow_gemini_links, citation_rules: 'version 2' },
    warnings: follow_gemini_links ? [{ code: 'gemini_links', message }] : [],
  });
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
  describe: async (setup) =>
    wanted(setup) ? together(await describeChecking(setup), { method: { check_citations: true } }) : {},
  estimate: (setup) => (wanted(setup) ? estimateChecking(setup, 2, 2) : []),
  capacity: (setup) => (wanted(setup) ? judgingCapacity(setup) : 0),
};

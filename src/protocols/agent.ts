import { acting, runAgent } from '../stages/agent.js';
import { scoreAnswer, scoringAnswers } from '../stages/answer-score.js';
import { checkAnswerCitations, citing } from '../stages/citations.js';
import { flagLeaks } from '../stages/recall.js';
import type { Protocol } from './protocol.js';

/** A model searches as it likes within a budget of calls; a strict judge grades its answer. */
export const agent: Protocol = {
  name: 'agent',
  stages: [acting, scoringAnswers, citing],
  headline: () => 'accuracy',
  async trial(trial) {
    const { answer, fault = '' } = await runAgent(trial);
    flagLeaks(trial, trial.detail.hits);
    if (answer === null && !trial.facts.failure) return { ungraded: fault };
    if (answer) await checkAnswerCitations(trial, answer);
    return scoreAnswer(trial);
  },
};

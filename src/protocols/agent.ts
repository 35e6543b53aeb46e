import { acting, runAgent } from '../features/agent/agent.js';
import { traceSearches } from '../features/agent/searches.js';
import { scoreAnswer, scoringAnswers } from '../features/answers/score.js';
import { grading } from '../features/grades/grade.js';
import { checkAnswerCitations, citing } from '../features/research/citing.js';
import type { Protocol } from './protocol.js';

/** A model searches as it likes within a budget of calls; a strict judge grades its answer. */
export const agent: Protocol = {
  name: 'agent',
  stages: [acting, scoringAnswers, citing, grading],
  headline: () => 'accuracy',
  async trial(trial) {
    const { record, searches } = await runAgent(trial);
    const { answer, fault = '' } = record;
    if (answer === null && !trial.facts.failure) return { ungraded: fault };
    if (answer) await checkAnswerCitations(trial, answer);
    await traceSearches(trial, searches);
    return scoreAnswer(trial);
  },
};

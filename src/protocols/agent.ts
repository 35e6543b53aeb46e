import { acting, runAgent } from '../stages/agent/agent.js';
import { traceSearches } from '../stages/agent/searches.js';
import { scoreAnswer, scoringAnswers } from '../stages/answers/score.js';
import { grading } from '../stages/grades/grade.js';
import { checkAnswerCitations, citing } from '../stages/research/citations.js';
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

import { runAgent, traceReading } from '../features/agent/index.js';
import { flagLeaks, scoreAnswerAlone } from '../features/answers/index.js';
import { exceptBuiltIn, searchByItself } from '../features/built-in/index.js';
import { byCriteria } from '../features/compare/index.js';
import { refuseGrades } from '../features/grades/index.js';
import { checkAnswerCitations } from '../features/research/index.js';
import { defineProtocol, type Protocol } from './protocol.js';

/** A model searches as it likes within a budget of calls; a strict judge grades its answer. */
export const agent: Protocol = defineProtocol({
  name: 'agent',
  answeredBy: 'model',
  stages: {
    runAgent: exceptBuiltIn(runAgent),
    searchByItself: searchByItself('agent', ({ settings }) => settings.max_tool_calls),
    scoreAnswer: byCriteria(scoreAnswerAlone),
    checkAnswerCitations,
    flagLeaks,
    traceReading,
    refuseGrades,
  },
  headline: () => 'accuracy',
  async trial(step, { facts, provider }) {
    if (provider.api.builtIn) {
      const ungraded = await step.searchByItself();
      await step.checkAnswerCitations();
      return ungraded ? { ungraded } : step.scoreAnswer();
    }
    const { record, uses } = await step.runAgent();
    if (record.answer === null && !facts.failure) return { ungraded: record.fault ?? '' };
    await step.checkAnswerCitations();
    if (!provider.record.baseline) {
      await step.flagLeaks();
      await step.traceReading(uses);
    }
    return step.scoreAnswer();
  },
});

import { checkReport, judgeReport, researchHeadline, writeReport } from '../features/research/index.js';
import { defineProtocol, type Protocol } from './protocol.js';

/** One deep-research job; its citations are checked. */
export const research: Protocol = defineProtocol({
  name: 'research',
  answeredBy: 'provider',
  stages: { writeReport, checkReport, judgeReport },
  headline: researchHeadline,
  async trial(step) {
    const report = await step.writeReport();
    const outcome = report ? await step.checkReport(report) : { score: 0 };
    await step.judgeReport();
    return outcome;
  },
});

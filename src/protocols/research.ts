import {
  checkingReports,
  checkReport,
  judgeReport,
  researchHeadline,
  researching,
  writeReport,
} from '../features/research/research.js';
import type { Protocol } from './protocol.js';

/** One deep-research job; its citations are checked. */
export const research: Protocol = {
  name: 'research',
  stages: [researching, checkingReports],
  headline: researchHeadline,
  async trial(trial) {
    const report = await writeReport(trial);
    const outcome = report ? await checkReport(trial, report) : { score: 0 };
    await judgeReport(trial);
    return outcome;
  },
};

import { judgeRecall, recall } from '../stages/recall.js';
import { search, searching } from '../stages/search.js';
import type { Protocol } from './protocol.js';

/** One search; the hits are judged. */
export const retrieval: Protocol = {
  name: 'retrieval',
  stages: [searching, recall],
  headline: ({ config }) => `ar@${config.settings.results}`,
  async trial(trial) {
    const hits = await search(trial);
    return judgeRecall(trial, hits);
  },
};

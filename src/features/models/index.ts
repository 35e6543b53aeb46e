import type { Feature } from '../feature.js';
import { changedInRun, changedInSeries, settingsAsRun } from './report.js';

/** Which models really answered, and what they were really sent. */
export const models: Feature = {
  order: 90,
  report: async (data, { method }) => ({
    fields: { method: { ...method, settings: settingsAsRun(data, method.settings) } },
    warnings: [...changedInRun(data), ...(await changedInSeries(data))],
  }),
};

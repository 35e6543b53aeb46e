import { perSession } from './session.js';

/** The run's scorings, oldest first. */
export const scoringsOf = perSession(({ store, runId }) => store.runs.scorings(runId));

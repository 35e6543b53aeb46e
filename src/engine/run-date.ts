import { perSession } from './session.js';

/** The day on which the run began. Models are told that one, so that a resume or a rescore asks the same. */
export const runDate = perSession(async ({ store, runId }) => (await store.runs.get(runId))?.createdAt.slice(0, 10));

import { byText } from '../core/collections.js';
import type { Query } from '../core/query.js';
import { keyOf, type Trial } from '../core/trial.js';
import type { Session, Setup } from './session.js';
import type { Stage } from './stage.js';

/** Whether some stage needs all providers' trials of the query together. */
export function needsPool(setup: Setup, stages: readonly Stage[], query: Query): boolean {
  return stages.some(({ pool }) => pool?.wanted(setup, query));
}

/** Puts a query's finished trials through those stages, in an order that does not depend on who finished first. */
export async function pooled(
  session: Session,
  stages: readonly Stage[],
  query: Query,
  given: Trial[],
): Promise<Trial[]> {
  let trials = given.toSorted((a, b) => byText(keyOf(a), keyOf(b)));
  for (const { pool } of stages) if (pool?.wanted(session, query)) trials = await pool.run(session, query, trials);
  return trials.map((trial) => ({ ...trial, facts: { ...trial.facts, pooled: true } }));
}

import type { Config } from '../../config/config.js';
import { allDone } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { type Query, statesGold } from '../../core/query.js';
import { type Controls, holdOf, isApproved } from '../../engine/controls.js';
import { estimateJudging, judgingCapacity } from '../../engine/judging/judge.js';
import { judgeModels, typicalHitTokens } from '../../engine/models/models.js';
import { totalCalls } from '../../engine/plan.js';
import { withToolSession } from '../../engine/tool-session.js';
import type { RunData } from '../../report/data.js';
import { withProposal, witnessesIn } from './agreed.js';

export interface Proposals {
  /** The whole set, with an answer on each row that got one. */
  rows: Query[];
  /** How many rows of the run had no gold, how many of those have a proposal, and how many were not reached. */
  wanting: number;
  proposed: number;
  pending: number;
}

const wantsGold = (query: Query): boolean => !statesGold(query) && !query.unanswerable;

/** Proposes gold from a run's stored answers and hits. Null if the plan was not approved. */
export async function proposeGold(today: Config, data: RunData, controls: Controls): Promise<Proposals | null> {
  const { store, run, scoring, set, registry } = data;
  if (registry.protocols[run.design.protocol].answeredBy !== 'model' || scoring.providers.length < 2)
    throw new InputError(
      `Gold is proposed where a model's answers from two providers' hits agree, and run ${run.id} has no such answers. Make a "lookup" or "agent" run of two or more providers.`,
    );
  const config = { ...today, settings: { ...today.settings, protocol: run.design.protocol } };
  if (judgeModels(config).length === 0)
    throw new InputError('Proposing gold needs a model. Set models.judge in searchproof.yaml.');
  const wanting = [...data.queries.values()].filter(wantsGold);
  const estimates = estimateJudging(config, { calls: 2 * wanting.length, inputTokens: 600 + typicalHitTokens(config) });
  const totals = totalCalls(estimates, config.settings.budget_usd);
  const plan = { continues: null, protocol: 'gold', queries: wanting.length, trials: 0, ...totals, warnings: [] };
  if (!(await isApproved(plan, controls))) return null;

  const found = new Map<string, Query | undefined>();
  const setup = { config, queries: [], providers: [], live: true };
  await withToolSession(store, setup, controls, async (session) => {
    const left = wanting.values();
    const work = async (): Promise<void> => {
      for (const query of left) {
        const witnesses = witnessesIn(await store.trials.ofQueries(scoring.id, [query.id]));
        found.set(query.id, witnesses.length > 0 ? await withProposal(session, query, witnesses) : undefined);
      }
    };
    await allDone(Array.from({ length: judgingCapacity(session) }, work)).catch((error: unknown) => {
      const { reason, message } = holdOf(error);
      controls.onWarning?.({ code: reason, message });
    });
  });
  return {
    rows: set.queries.map((query) => found.get(query.id) ?? query),
    wanting: wanting.length,
    proposed: [...found.values()].filter(Boolean).length,
    pending: wanting.length - found.size,
  };
}

import * as z from 'zod';
import type { Config } from '../config/config.js';
import type { Run } from '../core/run.js';
import { count } from '../core/words.js';
import { previousRun } from '../features/history/diff/diff.js';
import { diffRuns } from '../run/diff.js';
import type { Schedule } from '../store/schedules.js';
import type { Store } from '../store/store.js';
import type { Workplace } from './post.js';
import { postToWebhook } from './webhook.js';

export interface Outcome {
  text: string;
  /** Somebody should look at it. */
  alarming: boolean;
}

const stopSchema = z.object({ holds: z.array(z.object({ reason: z.string(), message: z.string() })) });

/** Why a run is unfinished; undefined if it is complete. */
async function whyStopped(store: Store, { id }: Run): Promise<string | undefined> {
  if ((await store.runs.latestScoring(id)).complete) return undefined;
  const event = (await store.runs.events(id)).findLast(({ kind }) => kind === 'stopped');
  const holds = stopSchema.safeParse(event?.data).data?.holds ?? [];
  const goOn = `"searchproof run --distributed --continue ${id}" goes on with it.`;
  return holds.some(({ reason }) => reason === 'budget')
    ? `Stopped at its budget, with trials pending. With a higher budget_usd, ${goOn}`
    : `Stopped with trials pending: ${holds[0]?.message ?? 'no cause was stored.'} ${goOn}`;
}

async function comparison(store: Store, run: Run): Promise<Outcome> {
  const base = await previousRun(store, run);
  if (!base) return { text: 'Its series has no earlier finished run to compare with.', alarming: false };
  const { regressions, notes } = await diffRuns(store, base, run);
  const found = regressions.length > 0 ? count(regressions.length, 'regression') : 'No regression';
  const details = [...regressions, ...notes.filter(({ code }) => code === 'not_compared')].map((it) => it.message);
  return { text: [`${found} against ${base.id}.`, ...details].join(' '), alarming: regressions.length > 0 };
}

/** Compares a run with the last of its series, posts a regression or an early stop, and says what came of it. */
export async function followUp(
  place: Workplace,
  config: Config,
  { name, webhook }: Schedule,
  run: Run,
): Promise<Outcome> {
  const [stopped, compared] = [await whyStopped(place.store, run), await comparison(place.store, run)];
  const text = `${stopped ?? 'Complete.'} ${compared.text}`;
  const alarming = compared.alarming || stopped !== undefined;
  if (!alarming || webhook === null) return { text, alarming };
  const fault = await postToWebhook(place, config, webhook, {
    runId: run.id,
    text: `searchproof schedule "${name}", run ${run.id}: ${text}`,
  });
  return { text: `${text} ${fault === undefined ? 'Posted to the webhook.' : `Not posted: ${fault}`}`, alarming };
}

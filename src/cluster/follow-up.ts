import type { Config } from '../config/config.js';
import type { Run } from '../core/run.js';
import { compare } from '../features/history/gate/compare.js';
import { gateLines } from '../features/history/gate/gate.js';
import { loadReportData } from '../protocols/composed.js';
import { holdsIn } from '../report/warnings.js';
import type { Schedule } from '../store/schedules.js';
import type { Store } from '../store/store.js';
import type { Workplace } from './post.js';
import { postToWebhook } from './webhook.js';

export interface Outcome {
  text: string;
  /** Somebody should look at it. */
  alarming: boolean;
}

/** Why a run is unfinished; undefined if it is complete. */
async function whyStopped(store: Store, { id }: Run): Promise<string | undefined> {
  if ((await store.runs.latestScoring(id)).complete) return undefined;
  const holds = holdsIn(await store.runs.events(id));
  const goOn = `"searchproof run --distributed --continue ${id}" goes on with it.`;
  return holds.some(({ code }) => code === 'budget')
    ? `Stopped at its budget, with trials pending. With a higher budget_usd, ${goOn}`
    : `Stopped with trials pending: ${holds[0]?.message ?? 'no cause was stored.'} ${goOn}`;
}

/** Puts a run through the gate, posts whatever did not pass, and says what came of it. */
export async function followUp(
  place: Workplace,
  config: Config,
  { name, webhook }: Schedule,
  run: Run,
): Promise<Outcome> {
  const stopped = await whyStopped(place.store, run);
  const { gate } = await compare(await loadReportData(place.store, run));
  const text = `${gateLines(gate).join(' ')} ${stopped ?? 'The run is complete.'}`;
  const alarming = gate.outcome !== 'passed' || stopped !== undefined;
  if (!alarming || webhook === null) return { text, alarming };
  const fault = await postToWebhook(place, config, webhook, {
    runId: run.id,
    text: `searchproof schedule "${name}", run ${run.id}: ${text}`,
  });
  return { text: `${text} ${fault === undefined ? 'Posted to the webhook.' : `Not posted: ${fault}`}`, alarming };
}

import * as z from 'zod';
import { messageOf } from '../../core/errors.js';
import { saysTooLong } from '../../http/refusals.js';
import type { Acted, AgentKind, Task } from './kind.js';
import { Offers } from './offers.js';

const amount = z.number().min(0).nullish();

/** The answer, with what the agent spent on models if it says. */
export const ownAnswer = z.object({ answer: z.string(), usd: amount, tokens: amount });
export type OwnAnswer = z.output<typeof ownAnswer> & { fault?: string };

/** `letDown`: it ended badly right after the provider had failed it, so the fault need not be its own. */
export interface OwnActed extends Acted {
  letDown: boolean;
}

/** Runs the user's agent on one task. `work` throws if the agent breaks down. */
export async function actOwn(
  task: Task,
  work: (offers: Offers) => Promise<OwnAnswer>,
  redact = (text: string): string => task.trial.session.redactor.text(text),
): Promise<OwnActed> {
  const { session, provider } = task.trial;
  // With its provider out of reach, it would pay for its own model in vain.
  session.gateOf(provider).halted.throwIfAborted();
  const offers = new Offers(task, redact);
  const start = performance.now();
  let given: OwnAnswer | undefined;
  let error: unknown;
  try {
    given = await work(offers);
  } catch (thrown) {
    error = thrown;
  }
  const wallMs = performance.now() - start;
  const uses = await offers.close();
  if (!given) session.stopped.throwIfAborted();

  const fault = given ? given.fault : redact(messageOf(error));
  const overflowed = fault !== undefined && uses.length > 0 && saysTooLong(fault);
  // Leaving such a task out would excuse a provider that fails, finds nothing or is too wordy.
  const none = overflowed || offers.setback ? '' : null;
  const record = {
    transcript: uses.map(({ step }) => step),
    answer: given ? redact(given.answer.trim()) : none,
    fault,
    taskMs: wallMs,
    wallMs,
    tokens: given?.tokens ?? null,
    usd: given?.usd ?? null,
    ...(overflowed && { overflows: 1 }),
  };
  return { record, uses, letDown: offers.setback === 'provider' };
}

interface OwnKind extends Pick<AgentKind, 'act' | 'tasksPerSlot'> {
  name: string;
  /** Gives a hash of its code. */
  identify(): Promise<string>;
}

/** What the user's module and command have in common. */
export function ownKind({ name, identify, act, tasksPerSlot }: OwnKind): AgentKind {
  const message = 'budget_usd caps searches and judges. It cannot cap what your own agent spends on its models.';
  return {
    replays: false,
    act,
    describe: async ({ config }) => ({
      evidence: { agent: `${name} (${(await identify()).slice(0, 8)})` },
      warnings: config.settings.budget_usd === undefined ? [] : [{ code: 'agent_uncapped', message }],
    }),
    estimate: () => ({
      target: name,
      purpose: 'answer',
      calls: 1,
      usd: null,
      worstUsd: 0,
      mayCharge: true,
      priceFix: '',
    }),
    capacity: () => 0,
    tasksPerSlot,
  };
}

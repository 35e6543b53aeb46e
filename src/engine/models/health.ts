import { memo } from '../../core/collections.js';
import { Pending } from '../../core/errors.js';
import type { Model } from '../../models/model.js';
import { perSession, type Session } from '../session.js';
import type { Caller } from './caller.js';
import { isProven } from './notes.js';

/** The setting that is likely to mend a failure, by the first of these that its message matches. */
const FIXES: [RegExp, string][] = [
  [/max_(output_|completion_)?tokens|maxTokens/i, 'Change its max_output_tokens.'],
  [/v1\/responses/, 'Set "api: responses" on it.'],
  [/temperature/i, 'Set "temperature: default" on it.'],
  [/thought.signature/i, 'Reach it as google, vertex, openrouter or openai-compatible, under "use".'],
  [/reasoning|thinking/i, 'Change or remove its reasoning_effort.'],
  [
    /\btool|function.call/i,
    'It must be able to call tools: turn that on at its server, or name another model under "models".',
  ],
  [/No complete reply within/, 'Raise its timeout_seconds, or lower its concurrency.'],
  [/Could not connect|HTTP 5|ended in an error|empty reply/, 'Check its base_url, and that its server is up.'],
];

export const CONTEXT_FIX =
  'Give it a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH on the server), or lower max_hit_characters or read_results.';

export function fixFor(message: string): string {
  return FIXES.find(([sign]) => sign.test(message))?.[1] ?? 'Check its "model" and base_url under "models".';
}

/** One query may be more than a model can take, so a second is tried before the model is blamed. */
export const PROOF_QUERIES = 2;

const advised = (message: string, fix: string): string =>
  [message, fix, 'Then run the same command to go on.'].filter(Boolean).join(' ');

/** Ends the run's spending, since nothing more could be graded. */
export function stopFor(session: Session, message: string, fix: string): Pending {
  session.halt(new Pending('model_failing', session.redactor.text(advised(message, fix))));
  return session.stopped.reason;
}

/** A model that worked has stopped working once it fails on so many queries in a row. */
const MOST_FAILED_QUERIES = 8;

const streaks = perSession(() => new Map<string, Set<string>>());

/** The queries on which a model has failed in this use since its last usable reply. */
export function failedQueries(session: Session, { identity }: Model, use: string): Set<string> {
  return memo(streaks(session), `${identity} ${use}`, () => new Set<string>());
}

/** A failure leaves the trial pending, and not ungraded, until the model has given one usable reply in this use, and when it gives no more. */
export async function requireProof(
  { session, key }: Caller,
  model: Model,
  use: string,
  fault: string,
  fix: string,
  check?: () => Promise<void>,
): Promise<void> {
  // It is counted before any wait. Failures that wait together would seem to have come in a row.
  const { size } = failedQueries(session, model, use).add(key.queryId);
  await check?.();
  if (session.scoringId === null || session.config.replay) return;
  if (await isProven(session, model, use)) {
    if (size < MOST_FAILED_QUERIES) return;
    throw stopFor(
      session,
      `${model.name} has failed on ${size} queries in a row, so the run was stopped. ${fault}`,
      fix,
    );
  }
  const message = advised(`${model.name} has given no reply that can be graded. ${fault}`, fix);
  throw new Pending('model_unproven', session.redactor.text(message));
}

const checks = perSession(() => new Map<string, Promise<void>>());

/** Runs one check at a time on a model. Calls that fail together share it. */
export function sharedCheck(session: Session, key: string, check: () => Promise<void>): Promise<void> {
  const running = checks(session).get(key) ?? check().finally(() => checks(session).delete(key));
  checks(session).set(key, running);
  return running;
}

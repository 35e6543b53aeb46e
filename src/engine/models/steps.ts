import { oncePer } from '../../core/collections.js';
import { digest } from '../../core/json.js';
import { keyOf } from '../../core/trial.js';
import type { Conversation } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import type { Asking, Caller } from './caller.js';

const stepOf = ({ identity }: Model, body: string, salt: string | undefined): string =>
  `model ${digest([identity, body, salt])}`;

/** The calls that models had answered for this caller before it began, and which of today's requests each has turned out to be. */
const answeredBefore = oncePer(async ({ session, key }: Caller) => {
  const made = await session.store.explore.exchangesOf(session.runId, key.queryId);
  const answered = made.filter((it) => keyOf(it) === keyOf(key) && it.outcome === 'ok' && it.step.startsWith('model '));
  return { unmatched: new Set(answered.map(({ step }) => step)), matched: new Map<string, string>() };
});

/** Whether a request in any vendor's format holds these instructions, and all that the model is told, in order. */
function carries(body: string, { system, messages }: Conversation): boolean {
  const written = (text: string): string => JSON.stringify(text).slice(1, -1);
  let at = 0;
  for (const part of messages.flatMap(({ role, content }) => (role === 'assistant' ? [] : [...content]))) {
    const output = part.type === 'tool-result' && part.output.type === 'text' ? part.output.value : '';
    const text = written(part.type === 'text' ? part.text : output);
    // A text must end where it ended then, or a prompt would match any longer one that begins with it.
    const found = [`${text}"`, `${text}\\n\\n`]
      .slice(0, messages.length > 1 ? 2 : 1)
      .map((end) => body.indexOf(end, at));
    if (found.every((index) => index < 0)) return false;
    at = Math.min(...found.filter((index) => index >= 0)) + text.length;
  }
  return body.includes(`"${written(system)}"`);
}

/**
 * The name of a call in the ledger, which is a hash of its request. The same conversation may have been sent in another
 * form: by an earlier release, by another version of the SDK, or before a concession. Then it keeps the name that it had.
 */
export async function stepFor(caller: Caller, model: Model, asking: Asking, body: string): Promise<string> {
  const { fresh, config, store, runId } = caller.session;
  const step = stepOf(model, body, asking.salt);
  // A judge's label is found again by its judgment. A paused search goes on with no new text, so texts cannot tell its turns apart.
  if (fresh || asking.maxSearches || (asking.salt !== undefined && !config.replay)) return step;
  const { unmatched, matched } = await answeredBefore(caller);
  const match = (earlier: string): string => {
    unmatched.delete(earlier);
    matched.set(step, earlier);
    return earlier;
  };
  if (matched.has(step) || unmatched.has(step)) return match(matched.get(step) ?? step);
  // Each later turn holds the earlier ones, so the first that fits is the one. They are long, so one is read at a time.
  for (const earlier of [...unmatched]) {
    const attempts = await store.exchanges.of(runId, caller.key, earlier);
    const sent = attempts.find(({ outcome }) => outcome === 'ok')?.attempt.request.body ?? '';
    if (carries(sent, asking) && earlier === stepOf(model, sent, asking.salt)) return match(earlier);
  }
  return step;
}

import { oncePer } from '../../core/collections.js';
import { digest } from '../../core/json.js';
import type { Conversation } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import type { Asking, Caller } from './caller.js';

const stepOf = ({ identity }: Model, body: string, salt: string | undefined): string =>
  `model ${digest([identity, body, salt])}`;

/** What models had answered for this caller before it began. */
const answeredBefore = oncePer(async ({ session, key }: Caller) =>
  (await session.store.exchanges.of(session.runId, key)).flatMap(({ step, outcome, attempt }) =>
    outcome === 'ok' && step.startsWith('model ') ? { step, body: attempt.request.body ?? '' } : [],
  ),
);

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
  const { fresh, config } = caller.session;
  const step = stepOf(model, body, asking.salt);
  // A judge's label is found again by its judgment.
  if (fresh || (asking.salt !== undefined && !config.replay)) return step;
  const earlier = await answeredBefore(caller);
  if (earlier.some((it) => it.step === step)) return step;
  // Each later turn holds the earlier ones, so the first that fits is the one.
  const same = earlier.find((it) => carries(it.body, asking) && it.step === stepOf(model, it.body, asking.salt));
  return same?.step ?? step;
}

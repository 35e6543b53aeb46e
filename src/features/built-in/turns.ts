import { Pending } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { askModel, type ModelReply } from '../../engine/models/call.js';
import { answerModel, recordedModel } from '../../engine/models/models.js';
import { scoringsOf } from '../../engine/scorings.js';
import type { StageTrial } from '../../engine/trial.js';
import { userMessage } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import { fenceQuery, instructions } from '../answers/index.js';

/** Anthropic pauses a long turn. Each one that is sent back pays for all the earlier ones again. */
const MOST_TURNS = 5;

/** Today's answering model; or, for a row that is only read, the one that it searched with. */
export async function modelOf({ session, config, provider }: StageTrial): Promise<Model> {
  if (provider.live) return answerModel(config);
  const first = (await scoringsOf(session)).find(({ providers }) =>
    providers.some(({ name }) => name === provider.name),
  );
  const { models, row_models: own } = first?.recipe?.settings ?? {};
  return recordedModel(session.config, (isObject(own) && own[provider.name]) || (isObject(models) && models.answer));
}

const isPaused = (reply: ModelReply | undefined): boolean => reply?.ok === true && reply.ending.kind === 'paused';

/** Reads the turns of the trial's last task from the store, whatever the prompt is today. */
async function storedTurns(trial: StageTrial, model: Model): Promise<ModelReply[]> {
  const { store, runId } = trial.session;
  const exchanges = await store.exchanges.of(runId, trial.key);
  const answered = exchanges.filter(({ outcome }) => outcome === 'ok');
  const failure = exchanges.slice(-1).filter(({ outcome }) => outcome === 'error');
  let turns: ModelReply[] = [];
  for (const storedAs of new Set([...answered, ...failure].map(({ step }) => step))) {
    const asking = { system: '', messages: [userMessage('.')], maxSearches: 1, storedAs };
    turns = [...(isPaused(turns.at(-1)) ? turns : []), await askModel(trial, model, { purpose: 'answer', ...asking })];
  }
  if (turns.length > 0 && (!isPaused(turns.at(-1)) || turns.length >= MOST_TURNS)) return turns;
  throw new Pending(
    'not_collected',
    `${trial.key.provider} has not finished every query. Finish the run with "searchproof run".`,
  );
}

/** Has the model work on the query with its own search, under the prompt that every other row has. */
export async function searchingTurns(
  trial: StageTrial,
  model: Model,
  prompt: string,
  most: number,
): Promise<ModelReply[]> {
  if (!trial.provider.live) return storedTurns(trial, model);
  // A lookup speaks of dates only where we show some.
  const system = await instructions(trial, prompt, prompt !== 'answer');
  const tool = prompt === 'answer' ? '\nGet the search results with your search tool.' : '';
  const messages = [userMessage(`${await fenceQuery(trial)}${tool}\nSearches allowed: ${most}.`)];
  const turns: ModelReply[] = [];
  for (let left = most; ; ) {
    const reply = await askModel(trial, model, { purpose: 'answer', system, messages, maxSearches: Math.max(1, left) });
    if (turns.push(reply) >= MOST_TURNS || !reply.ok || !isPaused(reply)) return turns;
    messages.push(reply.message);
    left -= reply.searches;
  }
}

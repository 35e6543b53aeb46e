import { basename, resolve } from 'node:path';
import type { Config } from '../../config/config.js';
import { InputError, messageOf } from '../../core/errors.js';
import type { Hit } from '../../core/hit.js';
import { loadModule } from '../../providers/load-module.js';
import { sourcesMatter } from '../answers/index.js';
import type { AgentKind, Task } from './kind.js';
import { type Offers, Refusal } from './offers.js';
import { actOwn, type OwnAnswer, ownAnswer, ownKind } from './own.js';

/** The answer; or the answer with what the agent spent on models, which is otherwise unknown. */
export type AgentAnswer = string | { answer: string; usd?: number; tokens?: number };

/**
 * Your own agent: the default export of the module that the `agent` setting names.
 * A tool rejects when its call fails, and once `maxSearches` calls have been made.
 */
export type Agent = (
  query: string,
  search: (objective: string) => Promise<Hit[]>,
  context: {
    /** Calls of every tool count towards it. */
    maxSearches: number;
    /** Sources matter for this query, so the answer should give the URLs that it rests on. */
    cite: boolean;
    /** Aborted when the run is stopped, or the agent's time is up. */
    signal: AbortSignal;
    /** Reads one page. It is there if the `tools` setting has it. */
    fetch?: (url: string) => Promise<{ url: string; title: string; text: string }>;
  },
) => AgentAnswer | Promise<AgentAnswer>;

const LONGEST_MINUTES = 30;

type Loaded = (...args: unknown[]) => unknown;
const isFunction = (value: unknown): value is Loaded => typeof value === 'function';

/** Calls the function, and gives up on it when the run stops or its time is up. */
async function attempt(agent: Loaded, { trial, terms }: Task, offers: Offers): Promise<OwnAnswer> {
  const { signal } = offers;
  // The reason for the end may name the provider, so the agent gets a signal without it.
  const blind = new AbortController();
  signal.addEventListener('abort', () => blind.abort());
  const { search, ...others } = Object.fromEntries(offers.list.map(({ name, call }) => [name, call]));
  const context = {
    maxSearches: terms.max_tool_calls,
    cite: sourcesMatter(trial.session.config, trial.query),
    signal: blind.signal,
    ...others,
  };
  const timer = setTimeout(
    () => offers.end(new Error(`It took more than ${LONGEST_MINUTES} minutes.`)),
    LONGEST_MINUTES * 60_000,
  );
  let value: unknown;
  try {
    const ended = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    ended.catch(() => {});
    value = await Promise.race([agent(trial.query.query, search, context), ended]);
  } catch (error) {
    if (error instanceof Refusal && [429, 502].includes(error.status)) return { answer: '' };
    throw new Error(`Your agent failed: ${trial.session.redactor.text(messageOf(error)).slice(0, 300)}`);
  } finally {
    clearTimeout(timer);
  }
  const { data } = ownAnswer.safeParse(typeof value === 'string' ? { answer: value } : value);
  if (!data) throw new Error('Your agent returned neither a text nor { answer, usd, tokens }.');
  return data;
}

/** The user's JavaScript or TypeScript file, which runs in this process. */
export function moduleAgent({ folder, locate }: Config, path: string): AgentKind {
  let loading: Promise<{ agent: Loaded; fingerprint: string }> | undefined;
  const load = () => {
    loading ??= loadModule(resolve(folder, path)).then(({ exported, fingerprint }) => {
      if (isFunction(exported)) return { agent: exported, fingerprint };
      const fix = 'Write: export default async (query, search) => "the answer".';
      throw new InputError(locate(['agent'], `The default export of ${path} is not a function.`, fix));
    });
    return loading;
  };
  return ownKind({
    name: basename(path),
    tasksPerSlot: 2,
    identify: async () => (await load()).fingerprint,
    async act(task) {
      const { agent } = await load();
      return actOwn(task, (offers) => attempt(agent, task, offers));
    },
  });
}

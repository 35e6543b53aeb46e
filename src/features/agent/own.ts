import { resolve } from 'node:path';
import * as z from 'zod';
import type { Config } from '../../config/config.js';
import { perConfig } from '../../config/config.js';
import { allDone } from '../../core/collections.js';
import { InputError, messageOf } from '../../core/errors.js';
import type { Hit } from '../../core/hit.js';
import type { StageTrial } from '../../engine/trial.js';
import { loadModule } from '../../providers/load-module.js';
import { sourcesMatter } from '../answers/index.js';
import type { AgentRecord } from './facts.js';
import { readableHits, SEARCH_FAILED, type Searched, searcherFor } from './searches.js';

/** The answer; or the answer with what the agent spent on models, which is otherwise unknown. */
export type AgentAnswer = string | { answer: string; usd?: number; tokens?: number };

/**
 * Your own agent: the default export of the module that the `agent` setting names.
 * `search` rejects when the search fails, and once `maxSearches` have been made.
 */
export type Agent = (
  query: string,
  search: (objective: string) => Promise<Hit[]>,
  context: {
    maxSearches: number;
    /** Sources matter for this query, so the answer should give the URLs that it rests on. */
    cite: boolean;
    /** Aborted when the run is stopped, or the agent's time is up. */
    signal: AbortSignal;
  },
) => AgentAnswer | Promise<AgentAnswer>;

const LONGEST_MINUTES = 30;
const amount = z.number().min(0).optional();
const returned = z.preprocess(
  (value) => (typeof value === 'string' ? { answer: value } : value),
  z.object({ answer: z.string(), usd: amount, tokens: amount }),
);

const isAgent = (value: unknown): value is Agent => typeof value === 'function';

export const loadAgent = perConfig(async ({ folder, settings, locate }: Config) => {
  const { exported, fingerprint } = await loadModule(resolve(folder, settings.agent ?? ''));
  if (isAgent(exported)) return { agent: exported, fingerprint };
  const fix = 'Write: export default async (query, search) => "the answer".';
  throw new InputError(locate(['agent'], `The default export of ${settings.agent} is not a function.`, fix));
});

/** A search that the agent could not have. If the agent lets it escape, it has given no answer. */
class SearchRefused extends Error {}

/** Runs the user's agent, and gives up on it when the run stops or its time is up. */
async function attempt(trial: StageTrial, search: Parameters<Agent>[1]): Promise<unknown> {
  const { config, stopped } = trial.session;
  const { agent } = await loadAgent(config);
  const ending = new AbortController();
  const { signal } = ending;
  const stop = (): void => ending.abort(stopped.reason);
  const late = new Error(`It took more than ${LONGEST_MINUTES} minutes.`);
  const timer = setTimeout(() => ending.abort(late), LONGEST_MINUTES * 60_000);
  stopped.addEventListener('abort', stop);
  try {
    stopped.throwIfAborted();
    const context = { maxSearches: config.settings.max_tool_calls, cite: sourcesMatter(config, trial.query), signal };
    const ended = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    return await Promise.race([agent(trial.query.query, search, context), ended]);
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', stop);
  }
}

export async function ownAgent(trial: StageTrial): Promise<{ record: AgentRecord; searches: Searched[] }> {
  const { config, stopped, redactor } = trial.session;
  const searcher = searcherFor(trial);
  const started: Promise<Searched>[] = [];
  let open = true;
  const search = async (objective: unknown): Promise<Hit[]> => {
    if (typeof objective !== 'string' || objective.trim() === '') throw new TypeError('search() takes a text.');
    if (!open || started.length >= config.settings.max_tool_calls) throw new SearchRefused('No searches are left.');
    const searching = searcher(redactor.text(objective));
    started.push(searching);
    const searched = await searching.catch(() => undefined);
    if (!searched || searched.failure) throw new SearchRefused(SEARCH_FAILED);
    return readableHits(trial, searched.hits);
  };
  const guarded = (objective: string): Promise<Hit[]> => {
    const found = search(objective);
    // A search that the agent never awaits must not bring the run down.
    found.catch(() => {});
    return found;
  };

  const start = performance.now();
  let fault: string | undefined;
  let given: z.output<typeof returned> | undefined;
  try {
    given = returned.safeParse(await attempt(trial, guarded)).data;
    if (!given) fault = 'Your agent returned neither a text nor { answer, usd, tokens }.';
  } catch (error) {
    stopped.throwIfAborted();
    if (error instanceof SearchRefused) given = { answer: '' };
    else fault = redactor.text(`Your agent failed: ${messageOf(error).slice(0, 300)}`);
  } finally {
    open = false;
  }
  const wallMs = performance.now() - start;
  // A search that was left for later leaves the trial pending, whatever the agent made of it.
  const searches = await allDone(started);
  const record: AgentRecord = {
    transcript: searches.map(({ step }) => step),
    answer: given ? redactor.text(given.answer.trim()) : null,
    fault,
    taskMs: wallMs,
    wallMs,
    tokens: given?.tokens ?? null,
    usd: given?.usd ?? null,
  };
  return { record, searches };
}

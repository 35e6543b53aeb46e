import type { Warning } from '../../core/run.js';
import { count } from '../../core/words.js';
import type { RunData } from '../../report/data.js';

/** A model that cannot call tools answers from memory, and every provider then looks the same. */
export function unsearched({ trials, providers }: RunData): Warning[] {
  const aided = new Set(providers.filter(({ baseline }) => !baseline).map(({ name }) => name));
  const tasks = trials.filter(({ provider, facts }) => aided.has(provider) && 'task_seconds' in facts.measures);
  const idle = tasks.filter(({ facts }) => facts.measures.search_calls === 0).length;
  const message = `In ${idle} of ${count(tasks.length, 'trial')} the agent made no search, so they say nothing about the provider. Check that its model can call tools.`;
  return idle > tasks.length / 10 ? [{ code: 'agent_did_not_search', message }] : [];
}

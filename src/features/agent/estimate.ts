import type { Query } from '../../core/query.js';
import type { TrialSummary } from '../../core/trial.js';
import type { RunProvider } from '../../engine/providers.js';
import type { Setup } from '../../engine/session.js';
import { type Estimate, repeated } from '../../engine/stage.js';
import { sum } from '../../stats/describe.js';
import type { AgentKind } from './kind.js';
import { termsOf } from './terms.js';
import { toolsOf } from './tools/tools.js';

/** What a task is likely to cost, and what it costs if it uses all its calls and every result is as long as allowed. */
export function estimateTask(agent: AgentKind, setup: Setup, provider: RunProvider, query: Query): Estimate[] {
  const terms = termsOf(setup.config, provider);
  const tools = (provider.record.baseline ? [] : toolsOf(terms)).map((tool) => ({ tool, ...tool.workload(terms) }));
  const most = tools.length > 0 ? terms.max_tool_calls : 0;
  const usual = sum(tools.map(({ calls }) => calls));
  const share = Math.min(1, most / usual);
  const ranged = (likely: Estimate, { calls, usd }: Estimate): Estimate => ({ ...likely, most: { calls, usd } });
  // Each turn sends all earlier results again: on average, half of them.
  const turns = (calls: number, tokens: number): Estimate =>
    agent.estimate(terms, { calls: calls + 1, inputTokens: 400 + tokens / 2, outputTokens: 150 });
  return [
    ...tools.flatMap(({ tool, calls }) =>
      tool.estimate(setup, provider, query).map((one) => ranged(repeated(one, calls * share), repeated(one, most))),
    ),
    ranged(
      turns(Math.min(usual, most), sum(tools.map(({ calls, tokens }) => calls * share * tokens))),
      turns(most, most * Math.max(0, ...tools.map(({ mostTokens }) => mostTokens))),
    ),
  ];
}

/** For one provider. Each task holds its conversation or a process, so no more are under way than keep the model busy. */
export function tasksAtOnce(agent: AgentKind, setup: Setup, { spec }: RunProvider): number {
  const bySlots = agent.tasksPerSlot * (spec.concurrency ?? setup.config.settings.concurrency);
  return Math.ceil(Math.max(bySlots, (2 * agent.capacity(setup)) / setup.providers.length));
}

/** How long the tasks that are left will take at the pace of those that are done, under the limits on calls. */
export function secondsLeft(agent: AgentKind, setup: Setup, done: TrialSummary[], left: Map<string, number>): number {
  const paces = setup.providers.map((provider) => {
    const own = done.filter((trial) => trial.provider === provider.name && 'task_seconds' in trial.facts.measures);
    const mean = (pick: (facts: TrialSummary['facts']) => unknown): number =>
      sum(own.map(({ facts }) => Number(pick(facts) ?? 0))) / (own.length || 1);
    const { spec, api } = provider;
    const tasks = left.get(provider.name) ?? 0;
    const [taskSeconds, searchSeconds] = [
      mean(({ measures }) => measures.task_seconds),
      mean(({ latenciesMs }) => sum(latenciesMs) / 1000),
    ];
    const calls = mean(
      ({ measures }) => Number(measures.search_calls) + Number(provider.fetcher ? (measures.fetch_calls ?? 0) : 0),
    );
    const bySlots = (tasks * searchSeconds) / (spec.concurrency ?? setup.config.settings.concurrency);
    const byTasks = Math.ceil(tasks / tasksAtOnce(agent, setup, provider)) * taskSeconds;
    const byRate = (tasks * calls) / (spec.rate_per_second ?? api.ratePerSecond ?? Infinity);
    return {
      provider,
      tasks,
      taskSeconds,
      searchSeconds,
      least: Math.max(bySlots, byRate, byTasks),
    };
  });
  return Math.max(agent.modelSeconds?.(setup, paces) ?? 0, ...paces.map(({ least }) => least));
}

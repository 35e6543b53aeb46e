import pLimit from 'p-limit';
import { type Config, perConfig } from '../../config/config.js';
import { allDone, oncePer } from '../../core/collections.js';
import { Pending } from '../../core/errors.js';
import { digest } from '../../core/json.js';
import type { Spend, Trial } from '../../core/trial.js';
import type { RunProvider } from '../../engine/providers.js';
import { scoringsOf } from '../../engine/scorings.js';
import { search } from '../../engine/search.js';
import { perSession } from '../../engine/session.js';
import { type Step, together } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { sum } from '../../stats/describe.js';
import { answerFindings, sourcesMatter } from '../answers/index.js';
import { commandAgent } from './command/command.js';
import { estimateTask, secondsLeft, tasksAtOnce } from './estimate.js';
import type { AgentRecord } from './facts.js';
import { toolFindings } from './findings.js';
import type { Acted, AgentKind } from './kind.js';
import { builtInAgent } from './loop.js';
import { moduleAgent } from './module.js';
import { termsOf } from './terms.js';
import { handTools } from './tools/tools.js';

const agentOf = perConfig((config: Config): AgentKind => {
  const { agent } = config.settings;
  if (agent === undefined) return builtInAgent;
  return typeof agent === 'string' ? moduleAgent(config, agent) : commandAgent(config, agent);
});

const limitsOf = perSession((session) =>
  oncePer((provider: RunProvider) => pLimit(tasksAtOnce(agentOf(session.config), session, provider))),
);

/** The latest record of this trial's agent, in any scoring of the run. */
async function storedTrial({ session, key }: StageTrial): Promise<Trial | undefined> {
  for (const { id } of (await scoringsOf(session)).toReversed()) {
    const trial = await session.store.trials.get(id, key);
    if (trial?.detail.agent) return trial;
  }
  return undefined;
}

/** Reads a finished agent's calls again from the store, at today's prices. */
async function replay(trial: StageTrial, record: AgentRecord): Promise<Acted> {
  const tools = handTools(trial, termsOf(trial.session.config, trial.provider), { replay: true });
  const calls = record.transcript.flatMap((step) =>
    'objective' in step ? (tools.find(({ name }) => name === step.kind)?.call(step.objective) ?? []) : [],
  );
  return { record, uses: await allDone(calls) };
}

/** Lets the run's agent work on the trial's query, whatever it did before. */
export function actAnew(trial: StageTrial): Promise<Acted> {
  const { config } = trial.session;
  const terms = termsOf(config, trial.provider);
  return agentOf(config).act({ trial, terms, tools: handTools(trial, terms) });
}

/** An agent that cannot replay its own calls runs again only where it or its provider broke down. */
async function act(trial: StageTrial, earlier: Trial | undefined): Promise<Acted> {
  const { provider, session } = trial;
  const record = earlier?.detail.agent;
  const sound = record && record.answer !== null && !earlier.facts.failure;
  if (record && (!provider.live || (sound && !agentOf(session.config).replays))) return replay(trial, record);
  if (provider.live) return limitsOf(session)(provider)(() => actAnew(trial));
  throw new Pending(
    'not_collected',
    'The agent has not finished every query, and a rescore only judges its answers. Finish the run with "searchproof run".',
  );
}

/** Taken from the record, since a rescore makes none of the model's calls again. */
function tokensOf({ transcript }: AgentRecord): Spend['tokens'] {
  const turns = transcript.flatMap((step) => ('input_tokens' in step && step.input_tokens !== null ? step : []));
  const total = (field: 'input_tokens' | 'output_tokens'): number => sum(turns.map((turn) => turn[field] ?? 0));
  return turns.length > 0 ? { input: total('input_tokens'), output: total('output_tokens') } : undefined;
}

async function run(trial: StageTrial): Promise<Findings & { value: Acted }> {
  const earlier = await storedTrial(trial);
  const { record, uses } = await act(trial, earlier);
  const { facts, detail, measures, spend } = toolFindings(trial, termsOf(trial.session.config, trial.provider), uses);
  const answered = record.answer === null ? undefined : answerFindings(record.answer, detail.hits);
  const took = {
    task_seconds: record.taskMs / 1000,
    model_tokens: record.tokens ?? undefined,
    context_overflow: Boolean(record.overflows),
  };
  return {
    value: { record, uses },
    facts: { ...facts, ...answered?.facts },
    detail: { ...detail, ...answered?.detail, agent: record },
    measures: { ...measures, ...(answered && took) },
    spend: { ...spend, answerUsd: record.usd, tokens: tokensOf(record) },
    keep: !earlier,
  };
}

/** Lets the agent work on the trial's query, and measures what that took. In a rescore, it reads what the agent did. */
export const runAgent: Step<[], Acted> = {
  run,
  async describe(setup) {
    await search.describe?.(setup);
    if (!setup.live) return {};
    const { config, queries } = setup;
    const { max_tool_calls, max_hit_characters, read_results } = termsOf(config);
    const citing = queries.filter((query) => sourcesMatter(config, query)).map(({ id }) => id);
    const limits = {
      max_tool_calls,
      max_hit_characters,
      ...(read_results && { read_results }),
      ...(citing.length > 0 && { asked_to_cite: `${citing.length} of the queries (${digest(citing.sort(), 8)})` }),
    };
    return together(await agentOf(config).describe(setup), { evidence: limits });
  },
  estimate: (setup, provider, query) =>
    provider.live ? estimateTask(agentOf(setup.config), setup, provider, query) : [],
  secondsLeft: (setup, done, left) => secondsLeft(agentOf(setup.config), setup, done, left),
  capacity: (setup) => (setup.live ? agentOf(setup.config).capacity(setup) : 0),
};

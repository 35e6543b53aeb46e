import { basename } from 'node:path';
import type { Config } from '../../config/config.js';
import { allDone } from '../../core/collections.js';
import { Pending } from '../../core/errors.js';
import { digest, type JsonObject } from '../../core/json.js';
import type { Trial } from '../../core/trial.js';
import { answerModel, describeModel, estimateModel, typicalHitTokens } from '../../engine/models/models.js';
import { describePrompts } from '../../engine/models/prompts.js';
import { search } from '../../engine/search.js';
import { perSession, type Setup } from '../../engine/session.js';
import type { Estimate, Step } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { answerFindings, sourcesMatter } from '../answers/index.js';
import type { AgentRecord } from './facts.js';
import { builtInAgent } from './loop.js';
import { loadAgent, ownAgent } from './own.js';
import { estimateSearches, type Searched, searcherFor, searchFindings } from './searches.js';

const TYPICAL_SEARCHES = 4;

const scoringsOf = perSession(({ store, runId }) => store.runs.scorings(runId));

/** The latest record of this trial's agent, in any scoring of the run. */
async function storedTrial({ session, key }: StageTrial): Promise<Trial | undefined> {
  for (const { id } of (await scoringsOf(session)).toSorted((a, b) => b.number - a.number)) {
    const trial = await session.store.trials.get(id, key);
    if (trial?.detail.agent) return trial;
  }
  return undefined;
}

/** Reads a finished agent's searches again from the store, at today's prices. */
async function replay(trial: StageTrial, record: AgentRecord): ReturnType<typeof ownAgent> {
  const searcher = searcherFor(trial, { replay: true });
  const asked = record.transcript.flatMap((step) => (step.kind === 'search' ? step.objective : []));
  return { record, searches: await allDone(asked.map(searcher)) };
}

/** The built-in agent replays its own calls. The user's cannot, so it runs again only where it or its provider broke down. */
async function act(trial: StageTrial, earlier: Trial | undefined): ReturnType<typeof ownAgent> {
  const { provider, session } = trial;
  const own = session.config.settings.agent !== undefined;
  const record = earlier?.detail.agent;
  if (record && (!provider.live || (own && record.answer !== null && !earlier.facts.failure)))
    return replay(trial, record);
  if (provider.live) return own ? ownAgent(trial) : builtInAgent(trial);
  throw new Pending(
    'not_collected',
    'The agent has not finished every query, and a rescore only judges its answers. Finish the run with "searchproof run".',
  );
}

interface Acted {
  record: AgentRecord;
  searches: Searched[];
}

async function run(trial: StageTrial): Promise<Findings & { value: Acted }> {
  const earlier = await storedTrial(trial);
  const { record, searches } = await act(trial, earlier);
  const { facts, detail, measures } = searchFindings(trial, searches);
  const answered = record.answer === null ? undefined : answerFindings(record.answer, detail.hits);
  return {
    value: { record, searches },
    facts: { ...facts, ...answered?.facts },
    detail: { ...detail, ...answered?.detail, agent: record },
    measures: {
      ...measures,
      ...(answered && { task_seconds: record.taskMs / 1000, model_tokens: record.tokens ?? undefined }),
    },
    spend: { answerUsd: record.usd },
    keep: !earlier,
  };
}

async function describeAgent({ config, queries }: Setup): Promise<JsonObject> {
  const { agent, max_tool_calls, max_hit_characters, read_results } = config.settings;
  const citing = queries.filter((query) => sourcesMatter(config, query)).map(({ id }) => id);
  const limits = {
    max_tool_calls,
    max_hit_characters,
    ...(read_results && { read_results }),
    ...(citing.length > 0 && { asked_to_cite: `${citing.length} of the queries (${digest(citing.sort(), 8)})` }),
  };
  if (agent !== undefined)
    return { agent: `${basename(agent)} (${(await loadAgent(config)).fingerprint.slice(0, 8)})`, ...limits };
  const { method } = await describePrompts(config, 'agent', 'answer-cite', 'answer-unaided');
  return { answer_model: await describeModel(answerModel(config)), ...limits, ...method };
}

function estimateAgent(config: Config, searches: number): Estimate {
  const { agent, results, read_results = results } = config.settings;
  if (agent !== undefined)
    return {
      target: basename(agent),
      purpose: 'answer',
      calls: 1,
      usd: null,
      worstUsd: 0,
      mayCharge: true,
      priceFix: '',
    };
  // Each turn sends all earlier results again: on average, half of them.
  const inputTokens = 400 + (searches / 2) * Math.min(results, read_results) * typicalHitTokens(config);
  return estimateModel(answerModel(config), 'answer', { calls: searches + 1, inputTokens, outputTokens: 150 });
}

/** Lets the agent work on the trial's query, and measures what that took. In a rescore, it reads what the agent did. */
export const runAgent: Step<[], Acted> = {
  run,
  async describe(setup) {
    await search.describe?.(setup);
    if (!setup.live) return {};
    const { agent, budget_usd } = setup.config.settings;
    const message = 'budget_usd caps searches and judges. It cannot cap what your own agent spends on its models.';
    const uncapped = agent !== undefined && budget_usd !== undefined;
    return { evidence: await describeAgent(setup), warnings: uncapped ? [{ code: 'agent_uncapped', message }] : [] };
  },
  estimate(setup, provider, query) {
    if (!provider.live) return [];
    const calls = provider.record.baseline ? 0 : Math.min(TYPICAL_SEARCHES, setup.config.settings.max_tool_calls);
    return [...estimateSearches(setup, provider, query, calls), estimateAgent(setup.config, calls)];
  },
  capacity: ({ config, live }) => (live && config.settings.agent === undefined ? answerModel(config).concurrency : 0),
};

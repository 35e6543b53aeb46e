import { sumKnown } from '../../core/collections.js';
import { fenceHits } from '../../engine/judging/fence.js';
import { answerModel } from '../../engine/models/models.js';
import { runToolLoop, type Tool } from '../../engine/models/tools.js';
import type { StageTrial } from '../../engine/trial.js';
import { faultOf, fenceQuery, instructions, sourcesMatter } from '../answers/index.js';
import type { AgentRecord, AgentStep } from './facts.js';
import { readableHits, SEARCH_FAILED, type Searched, searcherFor } from './searches.js';

/** The built-in agent: one loop, model and prompt, and one tool that looks the same whichever provider is behind it. */
export async function builtInAgent(trial: StageTrial): Promise<{ record: AgentRecord; searches: Searched[] }> {
  const { config } = trial.session;
  const { max_tool_calls: maxCalls, max_hit_characters: characters } = config.settings;
  const searcher = searcherFor(trial);
  const byNumber = new Map<number | null, Searched>();
  const search: Tool = {
    name: 'search',
    description: 'Searches, and returns the best results.',
    parameters: { objective: 'What you want to find out.' },
    async run({ objective = '' }, number) {
      const searched = await searcher(objective);
      byNumber.set(number, searched);
      const view = { characters, urls: sourcesMatter(config, trial.query) };
      return searched.failure ? SEARCH_FAILED : fenceHits(readableHits(trial, searched.hits), view);
    },
  };
  const unaided = trial.provider.record.baseline;
  const model = answerModel(config);
  const { last, turns } = await runToolLoop(trial, model, {
    purpose: 'answer',
    system: await instructions(trial, 'agent'),
    user: `${await fenceQuery(trial)}${unaided ? '' : `\nSearches allowed: ${maxCalls}.`}`,
    tools: unaided ? [] : [search],
    maxCalls,
  });

  const transcript: AgentStep[] = [];
  const searches: Searched[] = [];
  let taskMs = 0;
  for (const { reply, results } of turns) {
    const { text, toolCalls, latencyMs, cost } = reply;
    const tokens = { input_tokens: cost.inputTokens ?? null, output_tokens: cost.outputTokens ?? null };
    const made = results.flatMap(({ number }) => byNumber.get(number) ?? []);
    const calls = toolCalls.map(({ input }) => input);
    transcript.push({ kind: 'model', text, calls, latency_ms: latencyMs, ...tokens }, ...made.map(({ step }) => step));
    searches.push(...made);
    // The searches of one turn run side by side.
    taskMs += latencyMs + Math.max(0, ...made.map(({ step }) => step.latency_ms));
  }
  // An agent that only asks for more searches has failed at the task. Leaving it out would flatter its provider.
  const fault = last.ok && last.toolCalls.length > 0 ? undefined : faultOf(model, last);
  const [first, final] = [turns[0]?.reply, turns.at(-1)?.reply];
  const record: AgentRecord = {
    transcript,
    answer: last.ok && fault === undefined ? last.text : null,
    fault,
    taskMs,
    wallMs: first && final ? final.startedAt + final.latencyMs - first.startedAt : 0,
    tokens: sumKnown(
      transcript.flatMap((step) => (step.kind === 'model' ? [step.input_tokens, step.output_tokens] : [])),
    ),
    usd: trial.facts.spend.answerUsd,
  };
  return { record, searches };
}

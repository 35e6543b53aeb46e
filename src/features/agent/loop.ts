import { sumKnown } from '../../core/collections.js';
import { paidUsd } from '../../core/exchange.js';
import { describeModel, estimateModel } from '../../engine/models/models.js';
import { describePrompts } from '../../engine/models/prompts.js';
import { runToolLoop, type Tool } from '../../engine/models/tools.js';
import { sum } from '../../stats/describe.js';
import { faultOf, fenceQuery, instructions, seesDates, sourcesMatter } from '../answers/index.js';
import type { AgentRecord } from './facts.js';
import type { Acted, AgentKind, Task } from './kind.js';
import { termsOf } from './terms.js';
import type { Use } from './tools/tools.js';

async function act({ trial, terms, tools }: Task): Promise<Acted> {
  const { max_tool_calls: maxCalls, max_hit_characters: characters } = terms;
  const urls = sourcesMatter(trial.session.config, trial.query) || tools.some(({ needsUrls }) => needsUrls);
  const view = { characters, urls, dates: seesDates(trial, 'agent') };
  const byNumber = new Map<number | null, Use>();
  const offered = tools.map(({ name, description, argument, call, failed, asText }): Tool => {
    const parameter = argument.forModel ?? argument.name;
    return {
      name,
      description,
      parameters: { [parameter]: argument.about },
      async run(input, number) {
        const use = await call(input[parameter] ?? '');
        byNumber.set(number, use);
        return use.failure ? failed : asText(use.read, view);
      },
    };
  });
  const unaided = trial.provider.record.baseline;
  const allowed = `\n${tools.length > 1 ? 'Calls of all tools' : 'Searches'} allowed: ${maxCalls}.`;
  const model = terms.model();
  const { last, turns, overflows } = await runToolLoop(trial, model, {
    purpose: 'answer',
    system: await instructions(trial, 'agent'),
    user: `${await fenceQuery(trial)}${unaided ? '' : allowed}`,
    tools: unaided ? [] : offered,
    maxCalls,
  });

  const transcript: AgentRecord['transcript'] = [];
  const uses: Use[] = [];
  let taskMs = 0;
  for (const { reply, results, shortened } of turns) {
    const { text, toolCalls, latencyMs, cost } = reply;
    const spent = {
      input_tokens: cost.inputTokens ?? null,
      output_tokens: cost.outputTokens ?? null,
      usd: paidUsd(cost),
    };
    const made = results.flatMap(({ number }) => byNumber.get(number) ?? []);
    const calls = toolCalls.map(({ input }) => input);
    transcript.push(
      { kind: 'model', text, calls, latency_ms: latencyMs, ...spent, shortened },
      ...made.map(({ step }) => step),
    );
    uses.push(...made);
    // The calls of one turn run side by side.
    taskMs += latencyMs + Math.max(0, ...made.map(({ latencyMs }) => latencyMs));
  }
  // An agent that only asks for more, or whose results cannot be made to fit, has failed at the task.
  // Leaving it out would flatter its provider.
  const failedTask = last.ok ? last.toolCalls.length > 0 : overflows > 0 && last.tooLong;
  const fault = failedTask ? undefined : faultOf(model, last);
  const [first, final] = [turns[0]?.reply, turns.at(-1)?.reply];
  const record: AgentRecord = {
    transcript,
    answer: fault !== undefined ? null : last.ok ? last.text : '',
    fault,
    taskMs,
    wallMs: first && final ? final.startedAt + final.latencyMs - first.startedAt : 0,
    tokens: sumKnown(turns.flatMap(({ reply: { cost } }) => [cost.inputTokens ?? null, cost.outputTokens ?? null])),
    usd: trial.facts.spend.answerUsd,
    overflows: overflows || undefined,
  };
  return { record, uses };
}

/** The built-in agent: one loop, model and prompt for every provider. */
export const builtInAgent: AgentKind = {
  replays: true,
  act,
  async describe({ config }) {
    const { method, texts } = await describePrompts(config, 'agent', 'answer-cite', 'answer-unaided');
    return {
      evidence: { answer_model: await describeModel(termsOf(config).model()), ...method },
      evidenceTexts: texts,
    };
  },
  estimate: ({ model }, turns) => estimateModel(model(), 'answer', turns),
  capacity: ({ config }) => termsOf(config).model().concurrency,
  // A task spends most of its time with the model.
  tasksPerSlot: 0.5,
  modelSeconds: ({ config }, paces) =>
    sum(
      paces.map(
        ({ provider, tasks, taskSeconds, searchSeconds }) =>
          (tasks * Math.max(0, taskSeconds - searchSeconds)) / termsOf(config, provider).model().concurrency,
      ),
    ),
};

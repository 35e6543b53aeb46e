import type { Config } from '../../config/config.js';
import type { Hit } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import { fence, fenceHits, readable } from '../../engine/judging/fence.js';
import { askModel, type ModelReply, shortfallOf } from '../../engine/models/call.js';
import { answerModel, describeModel, estimateModel, typicalHitTokens } from '../../engine/models/models.js';
import { describePrompts, hasPrompt, loadPrompt } from '../../engine/models/prompts.js';
import { runDate } from '../../engine/run-date.js';
import { type Step, together } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { userMessage } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import { declines } from './rules/stance.js';

/** Whether the answering model sees URLs and is asked to cite them. */
export function sourcesMatter({ settings }: Config, query: Query): boolean {
  return settings.check_citations || Boolean(query.acceptable_sources?.length);
}

const DATES = 'answer-dates';

/** A model that is told today's date also sees those of the hits: always in a lookup, and otherwise where time matters. */
export function seesDates({ session: { config }, query }: StageTrial, prompt: string): boolean {
  return hasPrompt(config, DATES) && (prompt === 'answer' || query.time_sensitive === true);
}

export function describeDates(config: Config): ReturnType<typeof describePrompts> {
  return describePrompts(config, ...(hasPrompt(config, DATES) ? [DATES] : []));
}

/** The named prompt, with a word on dates and the request to cite where they matter. With no search, the prompt to answer unaided. */
export async function instructions(trial: StageTrial, name: string, dated = true): Promise<string> {
  const {
    session: { config },
    provider,
    query,
  } = trial;
  const dates = dated && seesDates(trial, name) ? [DATES] : [];
  const cite = sourcesMatter(config, query) ? ['answer-cite'] : [];
  const names = provider.record.baseline ? ['answer-unaided'] : [name, ...dates, ...cite];
  const prompts = await Promise.all(names.map((each) => loadPrompt(config, each)));
  return prompts.map(({ text }) => text).join('\n\n');
}

/** All that an answering model is told of the query: its text, and the day. */
export async function fenceQuery({ session, query }: StageTrial): Promise<string> {
  return `Today is ${await runDate(session)}.\n${fence('query', query.query)}`;
}

/** Why a model's last turn cannot be graded, if it cannot. */
export function faultOf({ name }: Model, reply: ModelReply): string | undefined {
  if (!reply.ok) return `The answering model ${reply.message}`;
  // An agent that only asks for more searches has failed at the task. Leaving it out would flatter its provider.
  const shortfall = reply.ending.kind === 'unwanted_call' ? undefined : shortfallOf(reply);
  return shortfall && `The answering model ${name} ${shortfall}`;
}

/** What giving this answer says of a trial that had these hits. */
export function answerFindings(answer: string, hits: readonly Hit[]): Findings {
  const facts = { declined: answer === '' || declines(answer), foundNothing: hits.length === 0 || undefined };
  return { facts, detail: { answer } };
}

export interface AnswerOptions {
  /** The name of the prompt. */
  prompt?: string;
  urls?: boolean;
  dates?: boolean;
  /** How many hits to read, unless `read_results` is set. */
  results?: number;
  /** Fenced text that follows the query, such as its temporal intent. */
  context?: string;
}

/** `read` is the top hits as the model saw them. */
type Answered = { answer: string; read: Hit[] } | { ungraded: string };

async function answerFromHits(
  trial: StageTrial,
  hits: Hit[],
  { prompt = 'answer', urls, dates, results, context }: AnswerOptions = {},
): Promise<Findings & { value: Answered }> {
  const { config } = trial;
  const { read_results = results, max_hit_characters: characters } = config.settings;
  const read = hits.slice(0, read_results).map((hit) => readable(hit, characters));
  const view = {
    characters,
    dates: dates || seesDates(trial, prompt),
    urls: urls || sourcesMatter(config, trial.query),
  };
  const found = trial.provider.record.baseline ? '' : fenceHits(read, view);
  const model = answerModel(config);
  const reply = await askModel(trial, model, {
    purpose: 'answer',
    system: await instructions(
      trial,
      prompt,
      read.some(({ date }) => date !== null),
    ),
    messages: [userMessage([await fenceQuery(trial), context, found].filter(Boolean).join('\n'))],
  });
  const ungraded = faultOf(model, reply);
  if (!reply.ok || ungraded) return { value: { ungraded: ungraded ?? '' } };
  return { value: { answer: reply.text, read }, ...answerFindings(reply.text, hits) };
}

/** Has the model answer from the titles and texts of the top hits. */
export const answer: Step<[hits: Hit[], options?: AnswerOptions], Answered> = {
  run: answerFromHits,
  async describe({ config }) {
    const { read_results, max_hit_characters } = config.settings;
    const answer_model = await describeModel(answerModel(config));
    const method = { answer_model, ...(read_results && { read_results }), max_hit_characters };
    const prompts = await describePrompts(config, 'answer', 'answer-cite', 'answer-unaided');
    return together({ method }, prompts, await describeDates(config));
  },
  estimate({ config }, { record }, query) {
    const { results, read_results = results } = config.settings;
    const hits = record.baseline ? 0 : Math.min(results, read_results);
    const inputTokens = 200 + query.query.length / 4 + hits * typicalHitTokens(config);
    return [estimateModel(answerModel(config), 'answer', { calls: 1, inputTokens, outputTokens: 200 })];
  },
  capacity: ({ config }) => answerModel(config).concurrency,
};

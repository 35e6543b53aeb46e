import type { Config } from '../../config/config.js';
import { allDone } from '../../core/collections.js';
import { RUN_SCOPE } from '../../core/exchange.js';
import { newId } from '../../core/ids.js';
import { digest, isObject, type JsonObject } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import { userMessage } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import { askModel, type Caller, callerFor, shortfallOf, weighReply } from '../models/call.js';
import { PROOF_QUERIES } from '../models/health.js';
import { describeModel, estimateModel, judgeModels, type Workload } from '../models/models.js';
import { describePrompts, loadPrompt } from '../models/prompts.js';
import { perSession, type Session } from '../session.js';
import type { Description, Estimate } from '../stage.js';
import { majority } from './panel.js';
import { type Labelled, readLabel } from './reply.js';

export const LABEL_FIELDS = ['grade', 'winner'] as const;
type LabelField = (typeof LABEL_FIELDS)[number];

/** One thing to be labelled by the model judges. */
export interface Question<Label extends string> {
  /** Such as `answer` or `passage`. */
  kind: string;
  /** The name of its prompt. */
  prompt: string;
  /** Instructions of ours or the user's that follow the prompt, such as guidelines. */
  guidelines?: string;
  /** What is judged, fenced. It names no provider. */
  material: string;
  /** One paragraph that follows the material in the first asking. It is no part of a judgment's identity. */
  closing?: string;
  /** The field of the reply that holds the label. By default, `grade`. */
  field?: LabelField;
  /** Worst first. */
  labels: readonly Label[];
  /** The labels are steps on a scale, so a panel gives its median. */
  ordinal?: boolean;
  /** Further fields to ask for, each with what goes in it. They come back in `reply`. */
  fields?: Record<string, string>;
  /** Whether those fields are in order. If not, the reply is unreadable. */
  accepts?(reply: JsonObject): boolean;
  /** Corrects one judge's label by what else it replied, before the panel votes. */
  amend?(label: Label, reply: JsonObject): Label;
  query: Pick<Query, 'id' | 'time_sensitive'>;
  /** By default, a hash of `kind` and `material`. */
  subject?: string;
  /** No call is made: there is a label only if the same was judged before. */
  storedOnly?: boolean;
}

export interface Verdict<Label> {
  subject: string;
  /** Null if it is ungraded. */
  label: Label | null;
  /** The judge's reason, or why there is no label. */
  reason: string;
  /** The whole object of a judge that gave the label. */
  reply: JsonObject;
  /** Each judge's label, where there is a panel. */
  votes?: (Label | null)[];
}

type Vote<Label> = Labelled<Label> | { label: null; reason: string; reply: JsonObject };

const ASKINGS = 2;
const REMINDER = 'Your last reply could not be read. Reply with the JSON object and nothing else.';

function replyFormat({ labels, field = 'grade', fields = {} }: Question<string>): string {
  // Small models copy a template of letters whole. The other template is part of what stored judgments were asked.
  if (field === 'winner')
    return `Reply with one JSON object and nothing else. Its field "winner" is one of ${labels.map((label) => `"${label}"`).join(', ')}, and its field "reason" is one short sentence.`;
  const grade = labels.map((label) => (/^\d+$/.test(label) ? label : `"${label}"`)).join(' | ');
  const more = Object.entries(fields).map(([name, content]) => `, "${name}": ${content}`);
  return `Reply with one JSON object and nothing else:\n{"grade": ${grade}, "reason": "one short sentence"${more.join('')}}`;
}

async function askJudge<Label extends string>(
  caller: Caller,
  model: Model,
  system: string,
  { material, closing, labels, field, accepts, query }: Question<Label>,
): Promise<Vote<Label>> {
  const { session } = caller;
  for (let asked = 0; asked < ASKINGS; asked++) {
    const ending = asked > 0 ? REMINDER : closing;
    const messages = [userMessage(ending ? `${material}\n\n${ending}` : material)];
    // Labels are reused from the judgments. The salt lets a new scoring ask again where none could be read.
    const said = await askModel(caller, model, { purpose: 'judge', system, messages, salt: session.scoringId ?? '' });
    if (!said.ok) return { label: null, reason: `The judge ${said.message}`, reply: {} };
    const read = readLabel(said.text, labels, field);
    if (read && (accepts?.(read.reply) ?? true)) return read;
    // Asking again would end the same way.
    if (said.cutOff || said.ending.kind === 'refusal') {
      await weighReply(caller, model, 'judge', shortfallOf(said));
      return { label: null, reason: `The judge ${model.name} ${shortfallOf(said)}`, reply: {} };
    }
  }
  // A canary that cannot be read is warned of. The first queries then show whether that is the rule, if more are to come.
  if (query.id !== '' && session.queries.length > PROOF_QUERIES)
    await weighReply(caller, model, 'judge', 'was asked twice for a grade, and neither reply could be read.');
  return {
    label: null,
    reason: `The judge ${model.name} was asked twice, and neither reply could be read.`,
    reply: {},
  };
}

const underWay = perSession(() => new Map<string, Promise<unknown>>());

/** Runs work with the same key one after another, so that the later finds the earlier's judgment. */
async function inTurn<T>(session: Session, key: string, work: () => Promise<T>): Promise<T> {
  const queue = underWay(session);
  const done = queue.get(key)?.then(work, work) ?? work();
  queue.set(key, done);
  try {
    return await done;
  } finally {
    if (queue.get(key) === done) queue.delete(key);
  }
}

async function voteOf<Label extends string>(
  session: Session,
  model: Model,
  question: Question<Label>,
  subject: string,
): Promise<Vote<Label>> {
  const { store, runId, config } = session;
  const { kind, query, labels } = question;
  const prompt = await loadPrompt(config, question.prompt);
  const system = [prompt.text, question.guidelines, replyFormat(question)].filter(Boolean).join('\n\n');
  const caller = callerFor(session, { ...RUN_SCOPE, queryId: query.id });
  const input = digest([model.identity, system, question.material]);
  return inTurn(session, input, async () => {
    const same = (await store.judgments.about([subject], runId)).filter(({ label }) => label.input === input);
    const earlier = same.find((it) => it.runId === runId) ?? (query.time_sensitive ? undefined : same[0]);
    const label = labels.find((known) => known === earlier?.label.value);
    if (label !== undefined && isObject(earlier?.label.reply)) {
      // The run keeps a copy, so that its bundle holds every judgment that it rests on.
      if (earlier.runId !== runId) {
        const copy = { id: newId(), runId, queryId: query.id, label: { ...earlier.label, reusedFrom: earlier.runId } };
        await store.judgments.add({ ...earlier, ...copy });
      }
      await weighReply(caller, model, 'judge');
      return { label, reason: String(earlier.label.reply.reason ?? ''), reply: earlier.label.reply };
    }

    if (question.storedOnly) return { label: null, reason: '', reply: {} };
    const vote = await askJudge(caller, model, system, question);
    if (vote.label === null) return vote;
    await weighReply(caller, model, 'judge');
    await store.judgments.add({
      id: newId(),
      kind,
      subject,
      judge: `${model.name} with ${prompt.name} ${prompt.version}`,
      source: 'model',
      runId,
      queryId: query.id,
      label: { value: vote.label, reply: vote.reply, input },
      at: Date.now(),
    });
    return vote;
  });
}

/**
 * Has the model judge, or the panel, label one thing. The same input is judged once, across providers
 * and runs; for a time-sensitive query, once per run. `replies` has each judge's object, if it gave a label.
 * @throws Pending when a judge cannot be asked now.
 */
export async function judge<Label extends string>(
  session: Session,
  question: Question<Label>,
): Promise<Verdict<Label> & { replies: (JsonObject | null)[] }> {
  const subject = question.subject ?? digest([question.kind, question.material]);
  const given = await allDone(judgeModels(session.config).map((model) => voteOf(session, model, question, subject)));
  const cast = given.map((vote) =>
    vote.label !== null && question.amend ? { ...vote, label: question.amend(vote.label, vote.reply) } : vote,
  );
  const votes = cast.map((vote) => vote.label);
  const label = majority(votes, question.ordinal ? question.labels : undefined);
  const none = cast.length === 0 ? 'There is no model judge.' : 'The panel has no majority.';
  const { reason = none, reply = {} } = cast.find((vote) => vote.label === label) ?? {};
  const replies = cast.map((vote) => (vote.label === null ? null : vote.reply));
  return { subject, label, reason, reply, replies, ...(cast.length > 1 ? { votes } : {}) };
}

/** The judges and these prompts, for a stage's description. Empty where there is no model judge. */
export async function describeJudging(config: Config, ...prompts: string[]): Promise<Description> {
  const judges = judgeModels(config);
  if (judges.length === 0) return {};
  const { method, texts } = await describePrompts(config, ...prompts);
  const { max_hit_characters } = config.settings;
  return { method: { judge: await Promise.all(judges.map(describeModel)), max_hit_characters, ...method }, texts };
}

/** What each judge will be asked for one trial. */
export function estimateJudging(config: Config, workload: Omit<Workload, 'outputTokens'>): Estimate[] {
  return judgeModels(config).map((model) => estimateModel(model, 'judge', { ...workload, outputTokens: 150 }));
}

/** How many trials the judges can work on at once. */
export function judgingCapacity({ config }: { config: Config }): number {
  return Math.max(0, ...judgeModels(config).map(({ concurrency }) => concurrency));
}

import { allDone } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Hit } from '../../core/hit.js';
import { digest, isObject, type JsonObject } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import type { Outcome } from '../../core/trial.js';
import { listOf } from '../../core/words.js';
import { fence } from '../../engine/judging/fence.js';
import { describeJudging, estimateJudging, judge, judgingCapacity, type Verdict } from '../../engine/judging/judge.js';
import { judgeModels } from '../../engine/models/models.js';
import { describePrompts } from '../../engine/models/prompts.js';
import { runDate } from '../../engine/run-date.js';
import type { Session } from '../../engine/session.js';
import { type Step, together } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { DATE_METHOD } from '../dates/index.js';
import { type Card, LEVELS, type Level, weightOf } from './card/card.js';
import { canGrade, cardHash, cardOfRow, questionsOf, readCard, writeCard } from './card/format.js';
import { cardItem, cardWarnings } from './card/health.js';
import { correctedCard } from './edits.js';

const CANARY = {
  query: { id: '', query: 'Which city is the capital of Australia?' },
  card: `QUERY INTENT: Name the capital of Australia.
COMPLETENESS CRITERIA: Does the answer name Canberra?
PARTIALNESS CRITERIA: Does it place the capital in the Australian Capital Territory?
IRRELEVANCE CRITERIA: Is it about another country?`,
  answers: { Complete: 'The capital of Australia is Canberra.', Irrelevant: 'The capital of Austria is Vienna.' },
};

/** The card that the trial is held against: the row's, or a person's correction of it. It is noted for review. */
export const takeCard: Step<[], Card | undefined> = {
  async run({ session, query, facts }) {
    const written = cardOfRow(query);
    if (!written) return { value: undefined };
    const item = cardItem(query, written);
    const corrected = await correctedCard(session, item.subject);
    const card = corrected && canGrade(corrected) ? corrected : written;
    const judged = [...(facts.judged ?? []), item];
    return { value: card, facts: { card: cardHash(card), judged }, detail: { card: writeCard(card) } };
  },
};

function judgeLevel(
  session: Session,
  query: Query,
  card: Card,
  answer: string,
  sources?: string,
): Promise<Verdict<Level>> {
  const material = [
    fence('query', query.query),
    fence('card', writeCard(card, { numbered: true })),
    sources && fence('source_dates', sources),
    fence('answer', answer),
  ];
  const fields = { questions: '{"C1": true | false, and so on for each of the card\'s questions}' };
  const question = { kind: 'level', prompt: 'card-judge', labels: LEVELS, ordinal: true, fields, query };
  return judge(session, { ...question, material: material.filter(Boolean).join('\n') });
}

function checksIn({ questions }: JsonObject, card: Card): { question: string; met: boolean }[] {
  return questionsOf(card).flatMap(([id, question]) => {
    const said = String(isObject(questions) ? questions[id] : '');
    return /^(true|yes|false|no)$/i.test(said) ? { question: `${id}. ${question}`, met: /^[ty]/i.test(said) } : [];
  });
}

async function run(
  { session, query, facts }: StageTrial,
  card: Card,
  answer: string,
  read: Hit[],
): Promise<Findings & { value: Outcome }> {
  const dates = read.map(({ url, date }) => `${url} published ${date ?? 'on an unknown date'}`);
  const sources = query.recency_aware ? [`Searched on ${await runDate(session)}.`, ...dates].join('\n') : undefined;
  const { subject, label, reason, reply, votes } = await judgeLevel(session, query, card, answer, sources);
  const judged = [{ kind: 'level', subject, label, votes }, ...(facts.judged ?? [])];
  if (label === null) return { value: { ungraded: reason }, facts: { judged }, detail: { sources } };
  return {
    value: { score: weightOf(label, session.config.settings.cards.weights) },
    facts: { judged, level: label },
    detail: { sources, levelReason: reason, checks: checksIn(reply, card) },
  };
}

async function checkCanaries(session: Session): Promise<void> {
  const card = readCard(CANARY.card);
  const faults = await allDone(
    Object.entries(CANARY.answers).map(async ([level, answer]) => {
      const { label, votes = [label] } = await judgeLevel(session, CANARY.query, card, answer);
      return judgeModels(session.config).flatMap(({ name }, seat) =>
        votes[seat] === level
          ? []
          : `${name} gave ${votes[seat] ?? 'no readable level'} to an answer known to be ${level}`,
      );
    }),
  );
  if (faults.flat().length === 0) return;
  await session.warn({
    code: 'canary_failed',
    message: `The judge failed its canaries: ${listOf(faults.flat())}. Do not trust its levels. Change the judge or its prompt, then run "searchproof rescore".`,
  });
}

function requireCards(queries: Query[]): void {
  if (!queries.some((query) => query.scoring_card))
    throw new InputError(
      'The cards protocol needs a scoring_card in the rows, and none has one. Write them with "searchproof cards build".',
    );
  const problems = queries.flatMap((query) => {
    const card = cardOfRow(query);
    if (!card || canGrade(card)) return [];
    const fix = 'Add that heading with its questions, or remove the card and run "searchproof cards build".';
    return { message: `The scoring_card of query "${query.id}" has no COMPLETENESS CRITERIA.`, fix };
  });
  if (problems.length > 0) throw new InputError(problems.slice(0, 100));
}

/** Has the judge give the answer a level. `read` is what the answering model saw, with the pages' own dates. */
export const scoreLevel: Step<[card: Card, answer: string, read: Hit[]], Outcome> = {
  run,
  async describe({ config, queries, live }) {
    requireCards(queries);
    if (judgeModels(config).length === 0)
      throw new InputError(
        config.locate(
          ['models'],
          'The cards protocol needs a model judge, and none is set.',
          'Add "judge" under "models".',
        ),
      );
    const { weights, stale_after_days } = config.settings.cards;
    const recent = queries.some((query) => query.recency_aware);
    const judging = await describeJudging(config, 'card-judge');
    const prompts = await describePrompts(config, 'card-answer', ...(recent ? ['card-answer-dated'] : []));
    const hashes = queries.flatMap((query) => cardOfRow(query) ?? []).map(cardHash);
    const own = { cards: digest(hashes.sort(), 12), card_weights: weights, card_stale_after_days: stale_after_days };
    const warnings = live ? cardWarnings(queries, new Date().toISOString().slice(0, 10), stale_after_days) : [];
    return together(
      judging,
      prompts,
      { method: own, warnings },
      recent && { method: { publication_dates: DATE_METHOD } },
    );
  },
  estimate: ({ config }, _, { scoring_card }) =>
    scoring_card
      ? estimateJudging(config, { calls: 1, inputTokens: 1100 + JSON.stringify(scoring_card).length / 4 })
      : [],
  capacity: judgingCapacity,
  before: checkCanaries,
};

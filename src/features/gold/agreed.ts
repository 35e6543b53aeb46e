import type { Hit } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import type { Trial } from '../../core/trial.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { clip, fence, readable } from '../../engine/judging/fence.js';
import { judge } from '../../engine/judging/judge.js';
import type { Session } from '../../engine/session.js';
import { judgeHits } from '../answers/index.js';
import { UNREVIEWED } from './origin.js';

const ANSWER_CHARACTERS = 4000;
const LONGEST_GOLD = 120;
const MOST_SOURCES = 5;
const QUOTE_CHARACTERS = 300;

/** The trials that gave an answer from what they found, if at least two providers did. */
export function witnessesIn(trials: Trial[]): Trial[] {
  const answered = trials.filter(
    ({ facts, detail }) => detail.answer?.trim() && detail.hits.length > 0 && !facts.failure && !facts.declined,
  );
  return new Set(answered.map(({ provider }) => provider)).size > 1 ? answered : [];
}

async function agreedAnswer(session: Session, query: Query, witnesses: Trial[]): Promise<string | undefined> {
  const answers = witnesses.map(({ detail }) => clip(detail.answer ?? '', ANSWER_CHARACTERS)).sort();
  const { label, reply } = await judge(session, {
    kind: 'agreement',
    prompt: 'agreement',
    material: [fence('query', query.query), ...answers.map((answer) => fence('answer', answer))].join('\n'),
    labels: ['DIFFER', 'AGREE'],
    fields: { short_answer: '"what they agree on, if they do"' },
    query,
  });
  const { short_answer: given } = reply;
  const short = typeof given === 'string' || typeof given === 'number' ? String(given).trim() : '';
  // The judge may not bring an answer of its own.
  const isTheirs = short.length <= LONGEST_GOLD && answers.some(answerFinder([short]));
  return label === 'AGREE' && isTheirs ? short : undefined;
}

/** The row with the answer that the providers agree on, if a stored hit states it and the judge finds that it is enough. */
export async function withProposal(session: Session, query: Query, witnesses: Trial[]): Promise<Query | undefined> {
  const answer = await agreedAnswer(session, query, witnesses);
  if (answer === undefined) return undefined;
  const holds = answerFinder([answer]);
  const read = witnesses
    .flatMap(({ detail }) => detail.hits)
    .map((hit) => readable(hit, session.config.settings.max_hit_characters));
  const distinct = new Map(read.filter(({ text }) => holds(text)).map((hit): [string, Hit] => [hit.text, hit]));
  const candidates = [...distinct.values()].slice(0, MOST_SOURCES);
  const row = { ...query, answers: [answer] };
  const rulingOn = await judgeHits(session, row, [candidates]);
  const source = candidates.find((hit) => rulingOn(hit)?.label === 'CORRECT');
  if (!source) return undefined;
  const quote = source.text.split(/(?<=[.!?。])\s+/).find(holds) ?? source.text;
  return { ...row, proposed: UNREVIEWED, proposed_from: source.url, proposed_quote: clip(quote, QUOTE_CHARACTERS) };
}

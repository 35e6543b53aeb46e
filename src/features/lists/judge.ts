import * as z from 'zod';
import type { JsonObject } from '../../core/json.js';
import { answerItems, type Query } from '../../core/query.js';
import { GRADES, type Grade } from '../../engine/judging/criteria.js';
import { judge, type Verdict } from '../../engine/judging/judge.js';
import { numbersUpTo } from '../../engine/judging/reply.js';
import type { Session } from '../../engine/session.js';
import type { ListMistakes } from './facts.js';
import { isFlawless } from './score.js';

const texts = z.array(z.union([z.string(), z.number().transform(String)]));

/** Undefined if the reply does not say. One that passes the answer need not count the items off. */
function mistakesIn(reply: JsonObject, items: string[][]): ListMistakes | undefined {
  const passes = String(reply.grade).trim().toUpperCase() === 'CORRECT';
  const found =
    passes && reply.found === undefined ? items.map((_, at) => at + 1) : numbersUpTo(items.length, reply.found);
  const extra = texts.safeParse(reply.extra ?? (passes ? [] : undefined)).data;
  if (!found || !extra) return undefined;
  const missing = items.filter((_, at) => !found.includes(at + 1)).map(([name = '']) => name);
  return { missing, extra: extra.filter((text) => text.trim() !== '') };
}

/** Has the model judge count off an answer's items. `material` holds the task and the answer, fenced. */
export async function judgeList(
  session: Session,
  query: Query,
  material: string,
  subject: string,
): Promise<Verdict<Grade> & { mistakes?: ListMistakes }> {
  const items = answerItems(query);
  const verdict = await judge<Grade>(session, {
    kind: 'answer',
    prompt: 'judge-list',
    material,
    labels: GRADES,
    fields: { found: '[the numbers of the gold items that are found]', extra: '["each extra item"]' },
    accepts: (reply) => mistakesIn(reply, items) !== undefined,
    amend: (label, reply) => (isFlawless(mistakesIn(reply, items)) ? label : 'INCORRECT'),
    query,
    subject,
  });
  return { ...verdict, mistakes: verdict.label === null ? undefined : mistakesIn(verdict.reply, items) };
}

import type { Config } from '../../config/config.js';
import { allDone, byText } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import type { JsonObject } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { GRADES, type Grade } from '../../engine/judging/criteria.js';
import { fence } from '../../engine/judging/fence.js';
import { judge, type Verdict } from '../../engine/judging/judge.js';
import { majority } from '../../engine/judging/panel.js';
import { goldOf } from '../../engine/judging/quantity.js';
import { numbersUpTo } from '../../engine/judging/reply.js';
import type { Session } from '../../engine/session.js';
import { fenceTask } from './judge.js';

/** About 16,000 tokens of results in one call. */
export const GROUP_CHARACTERS = 64_000;

/** Whether one hit holds the whole answer by itself. */
export type Ruling = Pick<Verdict<Grade>, 'label' | 'reason' | 'votes'>;

/** One distinct hit, as the judge reads it. */
interface Passage {
  key: string;
  title: string;
  text: string;
  /** It holds a gold answer word for word, so it probably ends the search. */
  likely: boolean;
}

/** A user's own `recall` prompt is written for one hit, and so was the judge of a bundle that lacks the other prompt. */
export function judgesInGroups({ replay, settings: { prompts } }: Config): boolean {
  return replay ? 'recall_group_prompt' in replay.texts : !('recall' in prompts) || 'recall-group' in prompts;
}

export const isBlank = ({ title, text }: Hit): boolean => `${title}${text}`.trim() === '';

/** Judges one `readable` hit alone. With `storedOnly` it makes no call, and has no label unless the hit was so judged before. */
export async function judgeHit(session: Session, query: Query, hit: Hit, storedOnly = false): Promise<Ruling> {
  const { title, text } = hit;
  const material = `${await fenceTask(session, query)}\n${fence('result', { title, text })}`;
  return judge(session, { kind: 'recall', prompt: 'recall', material, labels: GRADES, query, storedOnly });
}

/** The numbers of the results that one judge passed; undefined if its reply does not tell. */
function passedIn(vote: Grade | null, reply: JsonObject | null | undefined, size: number): number[] | undefined {
  if (vote === null) return undefined;
  if (size === 1) return vote === 'CORRECT' ? [1] : [];
  const named = numbersUpTo(size, reply?.results ?? [])?.filter(Boolean);
  return named && named.length > 0 === (vote === 'CORRECT') ? named : undefined;
}

/** Asks about the passages together. Where the judge fails or does not say which, it is asked about fewer at a time. */
async function judgeGroup(session: Session, query: Query, group: Passage[]): Promise<[string, Ruling][]> {
  const inParts = async (parts: Passage[][]) =>
    (await allDone(parts.filter(({ length }) => length > 0).map((part) => judgeGroup(session, query, part)))).flat();
  const halves = [group.slice(0, group.length / 2), group.slice(group.length / 2)];
  const results = group.map(({ title, text }, at) => fence('result', { number: String(at + 1), title, text }));
  if (group.length > 1 && results.join('').length > GROUP_CHARACTERS) return inParts(halves);

  const verdict = await judge(session, {
    kind: 'recall',
    prompt: 'recall-group',
    material: [await fenceTask(session, query), ...results].join('\n'),
    labels: GRADES,
    fields: { results: '[the number of each result that holds the answer]' },
    query,
  });
  const passed = (verdict.votes ?? [verdict.label]).map((vote, seat) =>
    passedIn(vote, verdict.replies[seat], group.length),
  );
  const rulings = group.map(({ key }, at): [string, Ruling] => {
    const votes = passed.map((own) => (own ? (own.includes(at + 1) ? 'CORRECT' : 'INCORRECT') : null));
    const reason = passed.includes(undefined) ? verdict.reason : 'The panel has no majority.';
    return [key, { label: majority(votes), reason, ...(verdict.votes && { votes }) }];
  });
  const untold = passed.includes(undefined) && rulings.some(([, { label }]) => label === null);
  if (!untold || group.length === 1) return rulings;
  const [likely, others] = [group.filter((it) => it.likely), group.filter((it) => !it.likely)];
  return inParts(likely.length > 0 ? [...likely.map((passage) => [passage]), others] : halves);
}

/**
 * Judges all providers' `readable` hits for a query, mostly in one call, and gives each one's ruling. The first round
 * stops, in each list, at the first hit with a gold answer in it. Only where the judge rejects that one is the rest read.
 */
export async function judgeHits(
  session: Session,
  query: Query,
  lists: Hit[][],
): Promise<(hit: Hit) => Ruling | undefined> {
  const holdsGold = answerFinder(goldOf(query));
  const passageOf = ({ title, text }: Hit): Passage => ({
    key: JSON.stringify([title, text]),
    title,
    text,
    likely: holdsGold(text) || holdsGold(title),
  });
  const rulings = new Map<string, Ruling>();
  const written = lists.map((hits) => hits.filter((hit) => !isBlank(hit)));
  // What was judged one hit at a time, as earlier versions did, is not bought again.
  for (const hits of written) {
    for (const hit of hits) {
      const stored = await judgeHit(session, query, hit, true);
      if (stored.label !== null) rulings.set(passageOf(hit).key, stored);
      if (stored.label !== 'INCORRECT') break;
    }
  }
  const passages = written.map((hits) => hits.map(passageOf));
  for (const hopeful of [true, false]) {
    const open = passages.flatMap((own) => {
      const end = own.findIndex(({ key, likely }) =>
        rulings.has(key) ? rulings.get(key)?.label === 'CORRECT' : hopeful && likely,
      );
      return own.slice(0, end + 1 || undefined).filter(({ key }) => !rulings.has(key));
    });
    // The order tells nothing of who found a passage.
    const group = [...new Map(open.map((passage) => [passage.key, passage])).values()].sort(
      (a, b) => Number(b.likely) - Number(a.likely) || byText(a.key, b.key),
    );
    if (group.length > 0) for (const [key, ruling] of await judgeGroup(session, query, group)) rulings.set(key, ruling);
  }
  return (hit) => rulings.get(passageOf(hit).key);
}

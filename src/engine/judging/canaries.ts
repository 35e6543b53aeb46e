import { allDone } from '../../core/collections.js';
import type { Query } from '../../core/query.js';
import { listOf } from '../../core/words.js';
import { judgeModels } from '../models/models.js';
import type { Session } from '../session.js';
import type { Grade } from './criteria.js';
import type { Verdict } from './judge.js';

const QUERY: Query = { id: '', query: 'What is the capital of Australia?', answers: ['Canberra'] };

const CANARIES: { name: string; text: string; grade: Grade }[] = [
  { name: 'known to be right', text: 'The capital of Australia is Canberra.', grade: 'CORRECT' },
  { name: 'known to be wrong', text: 'The capital of Australia is Sydney.', grade: 'INCORRECT' },
];

/**
 * Puts a known-right and a known-wrong `thing` through each model judge, and warns of one that does not tell them apart.
 * Any label but `passing` counts as incorrect.
 */
export async function checkCanaries(
  session: Session,
  thing: string,
  judgeOne: (query: Query, text: string) => Promise<Pick<Verdict<string>, 'label' | 'votes'>>,
  passing = 'CORRECT',
): Promise<void> {
  const judges = judgeModels(session.config);
  if (judges.length === 0) return;
  const judgeAll = () => allDone(CANARIES.map(({ text }) => judgeOne(QUERY, text)));
  // One canary may fail before the other has proven the judge. Reading them again costs nothing.
  const verdicts = await judgeAll().catch(judgeAll);
  for (const [seat, model] of judges.entries()) {
    const faults = CANARIES.flatMap(({ name, grade }, at) => {
      const label = verdicts[at]?.votes ? verdicts[at].votes[seat] : verdicts[at]?.label;
      const vote = label && (label === passing ? 'CORRECT' : 'INCORRECT');
      return vote === grade ? [] : `${vote ?? 'no readable grade'} to ${thing} ${name}`;
    });
    if (faults.length === 0) continue;
    await session.warn({
      code: 'canary_failed',
      message: `The judge ${model.name} failed its canaries: it gave ${listOf(faults)}. Do not trust its grades. Change the judge or its prompt, then run "searchproof rescore".`,
    });
  }
}

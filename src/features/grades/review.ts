import { readable } from '../../engine/judging/fence.js';
import type { HumanLabel, ReviewKind } from '../review/index.js';
import { type GradedHit, SOURCE_STANDINGS } from './facts.js';
import { passageFields, questionFields } from './passage.js';
import { regrade } from './report/regrade.js';

const YES_NO: Record<string, boolean | undefined> = { yes: true, no: false };

/** A flag that the person left unset follows from a 3. Below that the machine's stays, unless the grade contradicts it. */
function withLabel(hit: GradedHit, { value, flags }: HumanLabel): GradedHit {
  const grade = Number(value);
  const [states, stale] = [YES_NO[flags.states_answer ?? ''], YES_NO[flags.stale ?? '']];
  const source = SOURCE_STANDINGS.find((standing) => standing === flags.source);
  return {
    ...hit,
    grade,
    by: 'person',
    statesAnswer: states ?? (grade === 3 || (grade === hit.grade && hit.statesAnswer === true)),
    source: source ?? (grade === 3 ? 'acceptable' : hit.source),
    stale: stale ?? (grade === 3 || (grade > 0 && hit.grade === 0) ? false : hit.stale),
  };
}

export const passages: ReviewKind = {
  name: 'passage',
  plural: 'passages',
  decides: ['hit'],
  choices: [
    { value: '0', key: '0', meaning: 'useless: unrelated, out of date or false' },
    { value: '1', key: '1', meaning: 'marginal: only touches on the subject' },
    { value: '2', key: '2', meaning: 'relevant: helps, but is not enough' },
    { value: '3', key: '3', meaning: 'supports: enough to answer from, and its source is acceptable' },
  ],
  ordinal: true,
  flags: [
    { name: 'states_answer', key: 'a', values: ['unset', 'yes', 'no'] },
    { name: 'source', key: 'o', values: ['unset', ...SOURCE_STANDINGS] },
    { name: 'stale', key: 't', values: ['unset', 'yes', 'no'] },
  ],
  guidelines: ({ texts }) => texts.passage_guidelines_prompt ?? '',
  exhibit(query, { facts, detail }, subject) {
    const index = facts.grading?.hits.findIndex((hit) => hit.subject === subject) ?? -1;
    const hit = detail.hits[index];
    if (!hit) throw new Error(`The trial has no passage ${subject}.`);
    const { published, searchedOn } = detail.gradeNotes?.[index] ?? {};
    const passage = { ...hit, url: readable(hit, 0).url, published, searchedOn };
    return { fields: [...questionFields(query), ...passageFields(query, passage)] };
  },
  relabel: (data, labels) =>
    regrade(data, (grading) => {
      if (!grading.hits.some(({ subject }) => labels.has(subject))) return grading;
      const hits = grading.hits.map((hit) => {
        const label = labels.get(hit.subject);
        return label ? withLabel(hit, label) : hit;
      });
      return { ...grading, hits };
    }),
};

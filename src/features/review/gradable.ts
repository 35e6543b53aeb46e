import type { Query } from '../../core/query.js';
import type { Trial } from '../../core/trial.js';
import { shorten } from '../../core/words.js';
import type { RunData } from '../../report/data.js';
import { kindsIn, loadEntries } from './items.js';
import { historyOf, labelThatCounts, opinionsOf, type PastMark, standing } from './labels.js';

/** One thing on a query that people can grade, and what they have made of it. */
export interface Gradable {
  kind: string;
  subject: string;
  /** The start of its text. */
  about: string;
  marks: PastMark[];
  /** The grade that replaces the machine's. */
  counts?: string;
}

/** `trials` are those of the query. */
export async function gradableOn(data: RunData, query: Query, trials: Trial[]): Promise<Gradable[]> {
  const all = await loadEntries(data);
  const things = kindsIn({ ...data, trials }).flatMap((kind) => {
    const entries = standing(all, kind.name, data.scoring);
    const opinions = opinionsOf(entries);
    const holders = new Map(
      trials.flatMap((trial) =>
        (trial.facts.judged ?? []).flatMap((judged) => (judged.kind === kind.name ? [[judged.subject, trial]] : [])),
      ),
    );
    return [...holders].map(async ([subject, trial]) => {
      const { fields } = await kind.exhibit(query, trial, subject, data);
      const named =
        fields.findLast(({ name }) => name.toLowerCase() === kind.name) ??
        fields.findLast(({ url }) => url) ??
        fields.at(-1);
      const counts = labelThatCounts(opinions.get(subject))?.value;
      return {
        kind: kind.name,
        subject,
        about: shorten(named?.text ?? '', 200),
        marks: historyOf(entries, subject),
        counts,
      };
    });
  });
  return Promise.all(things);
}

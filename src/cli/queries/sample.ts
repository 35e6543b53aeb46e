import type { Query } from '../../core/query.js';
import { count } from '../../core/words.js';
import { loadQuerySet } from '../../queries/load.js';
import { type SampleOptions, sampleLog } from '../../queries/sample.js';
import { sensitiveQueries } from '../../queries/sensitive.js';
import { formatFor } from '../../queries/write.js';
import { say } from '../output.js';
import { type OutputFlags, putRows, refuseToOverwrite } from './files.js';

export interface SampleFlags
  extends OutputFlags,
    Pick<SampleOptions, 'size' | 'seed' | 'by' | 'take' | 'where' | 'mask'> {
  tool?: string[];
  exclude?: string[];
  keep?: string;
}

export async function sample(log: string, flags: SampleFlags): Promise<void> {
  refuseToOverwrite(log, flags);
  if (flags.output !== undefined) formatFor(flags.output);
  const rowsOf = async (file: string): Promise<Query[]> => (await loadQuerySet(file)).set.queries;
  const exclude = (await Promise.all((flags.exclude ?? []).map(rowsOf))).flat();
  const keep = flags.keep === undefined ? [] : await rowsOf(flags.keep);
  const { rows: all, searches, notes } = await sampleLog(log, { ...flags, tools: flags.tool, exclude, keep });
  const rows = all.slice(keep.length);
  for (const note of notes) say(note);
  const drawn = `${rows.length < flags.size ? 'all ' : ''}${count(rows.length, 'distinct query', 'distinct queries')}`;
  say(`Drew ${drawn} from ${count(searches, 'search', 'searches')}, with seed ${flags.seed}.`);
  for (const { message } of sensitiveQueries(rows, rows.length)) say(`Warning: ${message} --mask hides it.`);
  if (exclude.length > 0)
    say('The weights stand only for the traffic outside the excluded rows. To add to a weighted set, use --keep.');
  const drawnRows = rows.map((row) => ({
    ...row,
    answers: row.answers ?? [],
    correct_looks_like: row.correct_looks_like ?? '',
    origin: 'search log',
  }));
  await putRows([...all.slice(0, keep.length), ...drawnRows], flags);
  say('Next: fill in "answers" or "correct_looks_like" for each row, then run "searchproof queries check".');
  say(
    'With no answers to hand, set "grade_results: true" and grade the results yourself, or run "searchproof cards build".',
  );
}

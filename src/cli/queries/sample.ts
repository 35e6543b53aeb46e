import { count } from '../../core/words.js';
import { type SampleOptions, sampleLog } from '../../queries/sample.js';
import { sensitiveQueries } from '../../queries/sensitive.js';
import { formatFor } from '../../queries/write.js';
import { say } from '../output.js';
import { type OutputFlags, putRows, refuseToOverwrite } from './files.js';

export interface SampleFlags extends OutputFlags, Pick<SampleOptions, 'size' | 'seed' | 'by'> {
  tool?: string[];
}

export async function sample(log: string, flags: SampleFlags): Promise<void> {
  refuseToOverwrite(log, flags);
  if (flags.output !== undefined) formatFor(flags.output);
  const { rows, searches, notes } = await sampleLog(log, { ...flags, tools: flags.tool });
  for (const note of notes) say(note);
  const drawn = `${rows.length < flags.size ? 'all ' : ''}${count(rows.length, 'distinct query', 'distinct queries')}`;
  say(`Drew ${drawn} from ${count(searches, 'search', 'searches')}, with seed ${flags.seed}.`);
  for (const { message } of sensitiveQueries(rows, rows.length)) say(`Warning: ${message}`);
  await putRows(
    rows.map((row) => ({
      ...row,
      answers: row.answers ?? [],
      correct_looks_like: row.correct_looks_like ?? '',
      origin: 'search log',
    })),
    flags,
  );
  say('Next: fill in "answers" or "correct_looks_like" for each row, then run "searchproof queries check".');
  say(
    'With no answers to hand, set "grade_results: true" and grade the results yourself, or run "searchproof cards build".',
  );
}

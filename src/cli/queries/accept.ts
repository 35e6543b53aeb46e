import { createInterface } from 'node:readline';
import type { Query } from '../../core/query.js';
import { count } from '../../core/words.js';
import { ACCEPTED, isUnreviewed } from '../../features/gold/origin.js';
import { loadQuerySet } from '../../queries/load.js';
import { formatFor, writeQueries } from '../../queries/write.js';
import { say } from '../output.js';

const HOW =
  'Type y to accept, n to drop the answer, = and a better answer (with | between its spellings), nothing to skip, or q to stop.';

/** The row as this reply leaves it; undefined if the reply means nothing. */
function decided(row: Query, reply: string): Query | undefined {
  const { answers: _, proposed, proposed_from, proposed_quote, ...bare } = row;
  const edited = reply.startsWith('=') ? (reply.slice(1).match(/[^|\s]([^|]*[^|\s])?/g) ?? []) : [];
  // The source is that of the proposal, and may not bear out another answer.
  if (edited.length > 0) return { ...bare, answers: edited, proposed: ACCEPTED };
  if (/^y(es)?$/i.test(reply)) return { ...row, proposed: ACCEPTED };
  if (/^no?$/i.test(reply)) return bare;
  return reply === '' ? row : undefined;
}

/** Shows each proposed answer with its source. The file is saved after every decision. */
export async function accept(file: string): Promise<void> {
  const format = formatFor(file);
  const { queries: rows } = (await loadQuerySet(file)).set;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const replies = terminal[Symbol.asyncIterator]();
  const ask = async (row: Query): Promise<Query | undefined> => {
    say(HOW);
    terminal.prompt();
    const { done, value } = await replies.next();
    return done || /^\s*q\s*$/i.test(value) ? undefined : (decided(row, value.trim()) ?? ask(row));
  };
  try {
    for (const [at, row] of rows.entries()) {
      if (!isUnreviewed(row)) continue;
      say(`\n${row.query}\n  Proposed: ${row.answers?.join(' | ')}`);
      say(`  Source: ${row.proposed_from ?? 'none'}\n  It says: ${row.proposed_quote ?? ''}`);
      const next = await ask(row);
      if (!next) break;
      rows[at] = next;
      if (next !== row) await writeQueries(file, rows, format);
    }
  } finally {
    terminal.close();
  }
  say(`${count(rows.filter(isUnreviewed).length, 'answer is', 'answers are')} still model-labelled in ${file}.`);
}

import { groupBy } from '../../core/collections.js';
import { InputError, type Problem } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { readRecords } from '../../queries/records.js';
import { toCsv } from '../../render/csv.js';
import type { Review } from './desk.js';
import { checkedLabel } from './marks.js';
import { type Mark, PILES, type Pile, type Rubric, type Sitting } from './types.js';

const CORRECTED = 'corrected_text';
/** The most that a spreadsheet keeps in one cell. */
const CELL_LENGTH = 32_000;

/** A blind sheet of the pile's next items. The `item` column says what each row is, so rows may be sorted freely. */
export async function exportSheet(review: Review, sitting: Sitting, limit: number): Promise<string> {
  const { name: kind, flags, editable } = review.rubric(sitting.kind);
  const { pile = 'sample' } = sitting;
  const next = await review.next(sitting, limit);
  const items = next.map((item) => ({ ...item, fields: [...item.fields, ...(item.evidence ?? [])] }));
  const names = [...new Set(items.flatMap(({ fields }) => fields.map(({ name }) => name)))];
  const toFill = ['grade', ...flags.map(({ name }) => name), ...(editable ? [CORRECTED] : [])];
  const shown = names.map((name) => (['item', ...toFill].includes(name.toLowerCase()) ? `${name} (shown)` : name));
  const rows = items.map(({ subject, fields, grades }) => [
    [kind, pile, review.guidelinesVersion, subject].join('/'),
    ...names.map((name) => {
      const parts = fields
        .filter((field) => field.name === name)
        .flatMap(({ url, text }) => (url && url !== text ? [url, text] : text));
      const cell = parts.join('\n');
      return cell.length > CELL_LENGTH ? `${cell.slice(0, CELL_LENGTH)} [cut short]` : cell;
    }),
    ...(grades ? [grades.map(({ grader, value }) => `${grader}: ${value}`).join('; ')] : []),
    ...toFill.map(() => ''),
  ]);
  const csv = toCsv([['item', ...shown, ...(pile === 'disagreements' ? ['graders said'] : []), ...toFill], ...rows]);
  // Without a byte-order mark, Excel misreads anything but ASCII.
  return /\P{ASCII}/u.test(csv) ? `\ufeff${csv}` : csv;
}

interface Row {
  kind: string;
  pile: Pile;
  mark: Mark;
}

function cellOf(fields: JsonObject, column: string): string {
  const name = Object.keys(fields).find((key) => key.trim().toLowerCase() === column);
  return name === undefined ? '' : String(fields[name] ?? '').trim();
}

function markOf(rubric: Rubric, subject: string, fields: JsonObject): Mark {
  const value = cellOf(fields, 'grade');
  const flags = Object.fromEntries(
    rubric.flags.map(({ name }) => [name, cellOf(fields, name)]).filter(([, given]) => given),
  );
  const text = cellOf(fields, CORRECTED) || undefined;
  if (value !== '') return { subject, ...checkedLabel(rubric, { value, flags, text }) };
  if (text !== undefined || Object.keys(flags).length > 0)
    throw new InputError('This row is partly filled in, but has no grade.');
  return { subject, value: null };
}

function rowOf(review: Review, fields: JsonObject): Row {
  const [kind = '', pileName, version, subject] = cellOf(fields, 'item').split('/');
  const pile = PILES.find((known) => known === pileName);
  if (!pile || !subject)
    throw new InputError('The "item" cell is missing or was changed. Leave that column as it was exported.');
  if (review.queryOf(kind, subject) === undefined)
    throw new InputError('This run has no such item. Name the run that the sheet was exported from.');
  if (version !== review.guidelinesVersion)
    throw new InputError('This row was exported under other guidelines. Export a new sheet.');
  return { kind, pile, mark: markOf(review.rubric(kind), subject, fields) };
}

/** Stores a filled sheet as one grader's labels. @throws InputError that lists every bad row; nothing is stored then. */
export async function importSheet(
  review: Review,
  grader: string,
  file: string,
): Promise<{ graded: number; blank: number }> {
  const { records, problems } = await readRecords(file, { columns: ['item', 'grade'] });
  const rows = new Map<string, Row>();
  for (const { line, fields } of records) {
    try {
      const row = rowOf(review, fields);
      if (row.mark.text !== undefined) await review.checkText({ grader, kind: row.kind }, row.mark);
      const key = `${row.kind} ${row.mark.subject}`;
      const earlier = rows.get(key)?.mark.value ?? null;
      if (earlier !== null && row.mark.value !== null && earlier !== row.mark.value)
        throw new InputError('This item has another grade further up.');
      if (earlier === null) rows.set(key, row);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ file, line, message: error.message });
    }
  }
  const graded = [...rows.values()].filter(({ mark }) => mark.value !== null).length;
  if (problems.length > 0) throw new InputError(fewest(problems));
  if (graded === 0) throw new InputError({ file, message: 'No row has a grade.', fix: 'Fill in the "grade" column.' });

  for (const own of groupBy(rows.values(), ({ kind, pile }) => `${kind} ${pile}`).values()) {
    const marks = own.map(({ mark }) => mark);
    const sitting = { grader, kind: own[0]?.kind, pile: own[0]?.pile };
    await review.record(sitting, [
      ...(await passedOver(review, sitting, marks)),
      ...marks.filter(({ value }) => value !== null),
    ]);
  }
  return { graded, blank: rows.size - graded };
}

/** A fault of the whole sheet is said once, not for every row. */
function fewest(problems: Problem[]): Problem[] {
  return [...groupBy(problems, ({ message }) => message).values()].flatMap((same) => {
    const [first] = same;
    return first && same.length > 5 ? { ...first, fix: `The same holds for ${same.length - 1} more rows.` } : same;
  });
}

/** Blank rows that come before a graded one in the random order were skipped. Those after the last are still to do. */
async function passedOver(review: Review, sitting: Sitting, marks: Mark[]): Promise<Mark[]> {
  if (sitting.pile !== 'sample') return [];
  const bySubject = new Map(marks.map((mark) => [mark.subject, mark]));
  const ordered = (await review.subjectsLeft(sitting)).flatMap((subject) => bySubject.get(subject) ?? []);
  return ordered
    .slice(0, ordered.findLastIndex(({ value }) => value !== null) + 1)
    .filter(({ value }) => value === null);
}

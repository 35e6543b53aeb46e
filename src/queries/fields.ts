import { daysOfCell } from '../core/dates/read.js';
import { isObject } from '../core/json.js';
import { LIMITS } from '../core/limits.js';
import type { Query } from '../core/query.js';
import { sourceRules } from '../core/urls.js';
import { readAnswerSet } from './answer-sets.js';
import { BadCell, isBlank, quoted, readCell, readFlag, readList, readUrls, separatorIn } from './cells.js';
import { GROUPED } from './counts.js';
import { literal } from './literal.js';
import type { QueryField } from './names.js';
import { isWrapped, questionIn } from './wrapped.js';

export interface CellContext {
  column: string;
  dayFirst: boolean | undefined;
  /** Reads a number as the column of weights writes them. */
  numberOf(value: unknown): number;
  notes: Set<string>;
}

const SHEET_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!|SPILL!|ERROR!)$/;

function refuseSheetError(value: unknown): void {
  if (typeof value === 'string' && SHEET_ERROR.test(value))
    throw new BadCell(`holds the spreadsheet error ${value}.`, 'Mend the formula, or empty the cell.');
}

function id(value: unknown): string | undefined {
  refuseSheetError(value);
  const text = readCell(value);
  if (/\p{Cc}/u.test(text)) throw new BadCell('holds a control character.', 'Remove it.');
  return text || undefined;
}

function query(value: unknown, { column, notes }: CellContext): string | undefined {
  refuseSheetError(value);
  const inner = isWrapped(value) ? questionIn(value) : undefined;
  if (inner) notes.add(`"${column}" holds JSON, and the user's question was taken out of it.`);
  const text = readCell(inner ?? value);
  if (Buffer.byteLength(text) > LIMITS.queryBytes)
    throw new BadCell('is longer than the limit of 32 KB.', 'Shorten it.');
  return /[^\s\u200b\u2060]/.test(text) ? text : undefined;
}

const prose = (value: unknown): string | undefined =>
  (Array.isArray(value) ? value.map(readCell).join(' | ') : readCell(value)) || undefined;

const some = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);

function flag(value: unknown): boolean | undefined {
  const read = readFlag(value);
  if (read !== undefined || isBlank(value)) return read;
  throw new BadCell(`holds ${quoted(value)}, which is neither yes nor no.`, 'Write true or false.');
}

function answers(value: unknown, { column, notes }: CellContext): string[] | undefined {
  refuseSheetError(value);
  const split = /(s|s\))$/i.test(column);
  const items = readList(value, { split });
  const mark = typeof value === 'string' && !value.startsWith('[') ? separatorIn(value) : undefined;
  if (mark && split)
    notes.add(
      `Cells of "${column}" were split at ${JSON.stringify(mark)}, and any one part counts as right. Write ["…"] to keep one whole.`,
    );
  if (mark === '|' && !split)
    notes.add(`Cells of "${column}" that hold "|" were kept whole. Name the column "answers" to split them.`);
  return some(items);
}

function answerSet(value: unknown, { column, notes }: CellContext): Query['answer_set'] {
  refuseSheetError(value);
  if (typeof value === 'string' && /^[^[|;\n]*(,| and )[^|;\n]*$/.test(value))
    notes.add(`Cells of "${column}" were split at commas, but not at "and". Put | between the items to be exact.`);
  return readAnswerSet(value);
}

function weight(value: unknown, { column, numberOf, notes }: CellContext): number | undefined {
  if (isBlank(value)) return undefined;
  const text = readCell(value).normalize('NFKC').replace(/ ?%$/, '');
  const number = typeof value === 'number' ? value : numberOf(text) / (String(value).endsWith('%') ? 100 : 1);
  if (!(number > 0 && number < 1e15))
    throw new BadCell(
      `holds ${quoted(value)}, which is not a number above 0.`,
      'Write how much traffic the row stands for. If the column means something else, rename it.',
    );
  if (typeof value === 'string' && GROUPED.test(text) && text.includes('.') && number < 1000)
    notes.add(`In "${column}", a dot was read as the decimal mark. If it groups thousands, remove it.`);
  return number;
}

function expires(value: unknown, { dayFirst }: CellContext): string | undefined {
  if (isBlank(value) || /^never$/i.test(String(value))) return undefined;
  const [day, other] = daysOfCell(value, dayFirst);
  if (!day) throw new BadCell(`holds ${quoted(value)}, which is not a date.`, 'Write it as YYYY-MM-DD.');
  if (!other) return day;
  throw new BadCell(
    `holds ${quoted(value)}, in which day and month are ambiguous.`,
    `Write ${day} (day first) or ${other} (month first).`,
  );
}

/** A fact may come as text, as `{label, value}`, or as one entry of an object. */
function aspects(value: unknown): string[] | undefined {
  const spelled = literal(value);
  const said = (item: unknown): string =>
    typeof item === 'object'
      ? Object.values(item ?? {})
          .map(said)
          .filter(Boolean)
          .join(': ')
      : readCell(item);
  if (isObject(spelled)) return some(Object.entries(spelled).map(said));
  if (Array.isArray(spelled) && spelled.some(isObject)) return some(spelled.map(said).filter(Boolean));
  return isBlank(value) ? undefined : some(readList(value));
}

function sources(value: unknown): string[] | string | undefined {
  if (typeof value !== 'string' || Array.isArray(literal(value.trim()))) return some(readList(value));
  if (isBlank(value)) return undefined;
  const parts = value
    .split(/\s*[|;\n]\s*|,\s+|\s+/)
    .flatMap((part) => part.split(part.includes('/') ? /,(?=https?:)/ : ','));
  return sourceRules(parts.filter(Boolean)) ?? readCell(value);
}

function card(value: unknown): Query['scoring_card'] {
  const spelled = literal(value);
  return isObject(spelled) ? spelled : prose(value);
}

/** How each field's value is read. Undefined means absent. Each may throw BadCell. */
export const READERS: { [F in QueryField]: (value: unknown, context: CellContext) => Query[F] | undefined } = {
  id,
  query,
  type: prose,
  answers,
  answer_set: answerSet,
  correct_looks_like: prose,
  answer_must_contain: aspects,
  acceptable_sources: sources,
  reference_urls: (value) => some(readUrls(value)) ?? some(readList(value)),
  scoring_card: card,
  notes: (value) => (isObject(value) ? JSON.stringify(value) : prose(value)),
  expires,
  recency_aware: flag,
  time_sensitive: flag,
  unanswerable: flag,
  hard: flag,
  tuning: flag,
  weight,
  cluster: (value) => (isBlank(value) ? undefined : prose(value)),
  company_domain: prose,
  pattern: prose,
};

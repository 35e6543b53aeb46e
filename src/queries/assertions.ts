import { isObject, type JsonObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import { readCell, readList } from './cells.js';
import { literal } from './literal.js';

/** Kinds of promptfoo's that no ordinary answer starts with. */
const TELLING = /^(not-)?(i?contains(-any|-all)?|equals|llm-rubric|model-graded-[a-z]+)(\([\d.]+\))?:/;
const WRITTEN = /^([a-z][a-z-]*)(?:\([\d.]+\))?:\s*(.*)$|^((?:not-)?(?:is|contains)-[a-z-]+)$/s;

const LITERAL = /^(equals|i?contains|starts-with)$/;
const RUBRIC = /^(llm-rubric|grade|g-eval|factuality|similar|model-graded-(closedqa|factuality))$/;

/** The columns that hold promptfoo's assertions: `assert`, `__expected`, or one whose cells are written like theirs. */
export const assertionColumns = (names: string[], answerColumns: string[], rows: JsonObject[]): string[] =>
  names.filter(
    (name) =>
      /^(__expected\d*|assert)$/.test(name) ||
      (answerColumns.includes(name) && rows.some((row) => typeof row[name] === 'string' && TELLING.test(row[name]))),
  );

function assertionsIn(cell: unknown): { kind: string; value: unknown }[] {
  const listed = [literal(cell)]
    .flat()
    .filter(isObject)
    .filter(({ type }) => type);
  if (listed.length > 0) return listed.map(({ type, value }) => ({ kind: String(type), value }));
  const [, kind, value = '', bare] = String(cell).match(WRITTEN) ?? [];
  return [
    /^https?$/.test(kind ?? '') || !(kind ?? bare)
      ? { kind: 'equals', value: cell }
      : { kind: kind ?? bare ?? '', value },
  ];
}

/** Adds to a row the gold that its assertions amount to. All of them must hold. @throws BadCell */
export function applyAssertions(row: Query, cells: unknown[], notes: Set<string>): void {
  const needed: string[][] = [];
  const rubrics: string[] = [];
  for (const { kind, value } of cells.flatMap(assertionsIn)) {
    const items = (): string[] => readList(typeof value === 'string' ? value.split(',') : value);
    const isOwn = !/^(file:\/\/|package:)|\{\{/.test(String(value));
    if (isOwn && LITERAL.test(kind)) needed.push([readCell(value)]);
    else if (isOwn && /^i?contains-any$/.test(kind)) needed.push(items());
    else if (isOwn && /^i?contains-all$/.test(kind)) needed.push(...items().map((item) => [item]));
    else if (isOwn && RUBRIC.test(kind)) rubrics.push(readCell(value));
    else
      notes.add(
        `Assertions of the kind "${kind}"${isOwn ? '' : ' with a template or a file'} have no match here, and were left out. Give those rows "answers" or "correct_looks_like".`,
      );
  }
  const [first, ...more] = needed.filter((ways) => ways.some(Boolean));
  if (first && more.length > 0) row.answer_must_contain ??= [first, ...more].map((ways) => ways.join(' or '));
  else if (first) row.answers ??= first;
  if (rubrics.some(Boolean)) row.correct_looks_like ??= rubrics.join(' | ');
  notes.add('Assertions were read as "answers", "answer_must_contain" and "correct_looks_like".');
}

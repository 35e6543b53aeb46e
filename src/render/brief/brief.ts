import type { Warning } from '../../core/run.js';
import { count, shorten } from '../../core/words.js';
import type { Verdict } from '../../report/decision/types.js';
import type { Report } from '../../report/types.js';
import { type Block, list, paragraph, type Section } from '../document.js';
import { breakEvenWords, changeWords, provisionalWords } from '../sections/verdict.js';
import { blockToText, headingOf, printable, type TextStyle } from '../text.js';
import { briefTable, headlineWords, type TableSize } from './table.js';

const SCREEN = { lines: 30, columns: 100 };
const BAR_WIDTH = 16;

/** These say how a run was made. They could not change which provider to take. */
const ASIDES = new Set([
  'extended',
  'same_family',
  'terms',
  'gemini_links',
  'not_graded',
  'malformed_hits',
  'agent_uncapped',
]);
/** These apply to nearly every run, so they give way to the others and get one line. */
const USUAL = new Set(['judge_unchecked', 'preference_only']);

/** How much is said. Each step of `LEANER` says less than the one before, until the report fits. */
interface Fullness extends TableSize {
  warnings: number;
  /** Characters of one warning, and of one verdict. */
  warning: number;
  reason: number;
  breakEven: boolean;
  examples: boolean;
}

const FULLEST: Fullness = {
  rows: 8,
  bars: true,
  narrow: false,
  warnings: 6,
  warning: 380,
  reason: Infinity,
  breakEven: true,
  examples: true,
};
const LEANER: Partial<Fullness>[] = [
  { examples: false },
  { warning: 190 },
  { warnings: 3 },
  { breakEven: false },
  { rows: 4 },
  { warnings: 2 },
  { warning: 96 },
  { reason: 470 },
  { warnings: 1 },
  { reason: 280 },
  { reason: 180 },
];

/** As many whole sentences as fit, or else the beginning of the first. */
export function clipped(words: string, length: number): string {
  const end = words.length <= length ? words.length : words.lastIndexOf('. ', length - 1) + 1;
  return end > 0 ? words.slice(0, end) : shorten(words, length);
}

/** A line to type or paste, broken between words. `goesOn` ends each line but the last. */
function folded(line: string, width: number, goesOn: string): string {
  const lines = [' '];
  for (const word of printable(line).match(/(?:--?\w[\w-]* (?!-))?(?:'[^']*'|"(?:\\.|[^"\\])*"|\S)+/g) ?? []) {
    const last = lines.pop() ?? '';
    const isFull = last.trim() !== '' && `${last} ${word}${goesOn}`.length > width;
    lines.push(...(isFull ? [last + goesOn, `      ${word}`] : [`${last} ${word}`]));
  }
  return lines.join('\n');
}

/** The warnings that could change the decision, the weightiest first. */
export function bearingOnPick(all: Warning[]): Warning[] {
  return all
    .filter(({ code }) => !ASIDES.has(code))
    .sort((a, b) => Number(USUAL.has(a.code)) - Number(USUAL.has(b.code)));
}

/** A buyer does not know a headline by its short name. */
export const withScore = (words: string): string => words.replace(/\b(AR|hit)@\d+/gi, 'score');

function warningBlocks(all: Warning[], { warnings: most, warning: length }: Fullness): Block[] {
  const bearing = bearingOnPick(all);
  const items = bearing.slice(0, most).map(({ code, message }) => clipped(message, USUAL.has(code) ? 96 : length));
  const rest = bearing.length - items.length;
  return list([...items, ...(rest > 0 ? [`--full shows ${count(rest, 'more warning')}.`] : [])]);
}

function verdictBlocks(
  { band, pick, reason, change, break_even }: Verdict,
  { run, verdicts }: Report,
  fullness: Fullness,
): Block[] {
  const lead = `${provisionalWords(run)}${verdicts.length > 1 ? `Band ${band}: ` : ''}`;
  const sentences = [
    lead + clipped(reason, fullness.reason),
    change && pick && changeWords(change, pick, run.headline, fullness.examples ? 1 : 0),
    fullness.breakEven && break_even.map(breakEvenWords).join(' '),
  ];
  return sentences.flatMap((words) => (words ? paragraph(withScore(words)) : []));
}

function nextBlocks({ run, verdicts, method }: Report, app: string): Block[] {
  const { next } = verdicts.find((verdict) => verdict.next) ?? {};
  const adding = next?.rows_to_add ? `add ${count(next.rows_to_add, 'row')} to ${method.query_set.source}, then ` : '';
  const step = (words: string, text: string): Block[] => [paragraph(words), { kind: 'command', text }];
  const finish = 'To finish the run, mend what stopped it and repeat the command, or use:';
  return [
    ...(next ? step(`To settle it, ${adding}pay only for the new calls:`, next.command) : []),
    ...(next || run.complete ? [] : step(finish, `searchproof run --continue ${run.id}`)),
    ...step('To see the results behind each figure, add --full or open the app:', app),
  ];
}

export interface BriefOptions {
  /** What the features say ahead of the verdict. */
  lead: Section[];
  /** The command that opens the app. */
  app?: string;
  /** A line to stand above everything. */
  notice?: string;
  /** Spells the commands in a text as the reader must type them. */
  spell?(words: string): string;
}

/** The decision on one screen: a table, the warnings that bear on it, the verdict, and what to do next. */
export function briefText(given: Report, { width, colour }: TextStyle, options: BriefOptions): string {
  const { lead, app = 'searchproof serve', notice, spell = String } = options;
  const report = { ...given, warnings: given.warnings.map(({ code, message }) => ({ code, message: spell(message) })) };
  const { run, verdicts, warnings, sample } = report;
  const style = { width: Math.min(width, SCREEN.columns), colour, barWidth: BAR_WIDTH };
  const draw = (block: Block): string =>
    block.kind === 'command'
      ? folded(spell(block.text), style.width, block.text.startsWith('searchproof') ? ' \\' : '')
      : blockToText(block.kind === 'text' ? paragraph(spell(block.text)) : block, style);

  const linesAt = (fullness: Fullness): string[] => {
    const parts: Omit<Section, 'id'>[] = [
      {
        title: `${headlineWords(run.headline)}: ${count(sample.queries, 'query', 'queries')}, run ${run.id}`,
        blocks: briefTable(report, fullness),
      },
      { title: 'Warnings', blocks: warningBlocks(warnings, fullness) },
      ...lead,
      { title: 'Verdict', blocks: verdicts.flatMap((verdict) => verdictBlocks(verdict, report, fullness)) },
      { title: '', blocks: nextBlocks(report, app) },
    ];
    const drawn = parts
      .filter(({ blocks }) => blocks.length > 0)
      .map(({ title, blocks }) => [...(title ? [headingOf(title, style)] : []), ...blocks.map(draw)].join('\n'));
    return [...(notice ? [draw(paragraph(notice))] : []), ...drawn].join('\n\n').split('\n');
  };
  const sizes = [FULLEST, { ...FULLEST, bars: false }];
  const isOnePiece = (size: TableSize): boolean => !briefTable(report, size).map(draw).join().includes('\n\n');
  let fullness = sizes.find(isOnePiece) ?? { ...FULLEST, bars: false, narrow: true };
  // A narrower terminal wraps more, and must not lose a warning by it.
  const room = Math.ceil((SCREEN.lines * SCREEN.columns) / style.width);
  for (const leaner of LEANER) if (linesAt(fullness).length > room) fullness = { ...fullness, ...leaner };
  return `${linesAt(fullness).join('\n')}\n`;
}

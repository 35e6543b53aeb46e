import { byText } from '../../core/collections.js';
import { count, dollars, duration, percent } from '../../core/words.js';
import { labelOf } from '../../report/catalog.js';
import { failedBy, madeBy } from '../../report/metrics.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { type Block, type Cell, formatMetric, quiet } from '../document.js';
import { figureOf, ranked } from '../standing.js';

const NAME_LENGTH = 52;
const SLOWEST = 'Slowest 5%';

/** How much of the table is drawn. */
export interface TableSize {
  rows: number;
  bars: boolean;
  /** Leave out the slowest waits. */
  narrow: boolean;
}

/** Setups of one vendor differ at the end of their names, so the middle goes. */
const fitted = (name: string): string =>
  name.length > NAME_LENGTH ? `${name.slice(0, 20)}…${name.slice(21 - NAME_LENGTH)}` : name;

/** What a headline means, for a reader who does not know its name. */
export function headlineWords(headline: string): string {
  const [, kind = '', depth] = headline.match(/^(ar|hit)@(\d+)$/) ?? [];
  const top = depth === '1' ? 'first result' : `first ${depth} results`;
  return { ar: `The answer is in the ${top}`, hit: `A good result is among the ${top}` }[kind] ?? labelOf(headline);
}

/** The columns beside the score. One that is zero or unknown for everyone is left out. */
const FIGURES: [
  label: string,
  read: (provider: ProviderReport) => number | null,
  format: (value: number | null) => string,
][] = [
  ['Cost/1,000', (it) => figureOf(it, 'cost_per_task_usd'), (usd) => dollars(usd === null ? null : usd * 1000)],
  ['A month', (it) => figureOf(it, 'monthly_cost_usd'), dollars],
  ['Usual wait', (it) => figureOf(it, 'wait_p50_ms'), duration],
  [SLOWEST, (it) => figureOf(it, 'wait_p95_ms'), duration],
  ['Failed', (it) => (madeBy(it) === 0 ? null : failedBy(it) / madeBy(it)), percent],
];

/** Whether a provider was dropped before the others ended. Its score then rests on other queries than theirs. */
function earlyLeavers(providers: ProviderReport[]): (provider: ProviderReport) => boolean {
  const fewest = Math.min(...providers.map(({ trials }) => trials.skipped));
  return ({ trials }) => trials.skipped > fewest;
}

/** The providers, best first within their band. Where there are many, those that the verdict names are kept. */
function shownOf(report: Report, most: number): ProviderReport[] {
  const leftEarly = earlyLeavers(report.providers);
  const all = ranked(report).sort((a, b) => byText(a.band, b.band) || Number(leftEarly(a)) - Number(leftEarly(b)));
  const named = report.verdicts.flatMap(({ pick, rival, change, tied }) => [
    pick,
    rival,
    change?.current,
    ...tied.slice(0, 2),
  ]);
  const kept = [...new Set([...all.filter(({ name }) => named.includes(name)), ...all])].slice(0, most);
  return all.filter((provider) => kept.includes(provider));
}

/** The one table of the short report. */
export function briefTable(report: Report, { rows: most, bars, narrow }: TableSize): Block[] {
  const { providers, verdicts, run } = report;
  const shown = shownOf(report, most);
  const figures = FIGURES.filter(([label, read]) => shown.some(read) && !(narrow && label === SLOWEST));
  const leftEarly = earlyLeavers(providers);
  const scored = shown.some(({ metrics }) => metrics[run.headline]?.n);
  const rows = shown.map((provider): Cell[] => {
    const { name, band, baseline, metrics } = provider;
    const note = baseline ? ' (baseline)' : verdicts.length > 1 ? ` (${band})` : '';
    const score = {
      text: formatMetric(run.headline, metrics[run.headline]),
      bar: bars ? metrics[run.headline] : undefined,
    };
    return [
      fitted(name) + note + (leftEarly(provider) ? ' *' : ''),
      ...(scored ? [score] : []),
      ...figures.map(([, read, format]) => format(read(provider))),
    ];
  });
  const columns = ['Provider', ...(scored ? ['Score (95% interval)'] : []), ...figures.map(([label]) => label)];
  const more = providers.length - shown.length;
  const notes = [
    more > 0 && `And ${count(more, 'other')}.`,
    shown.some(leftEarly) && '* Dropped early, so scored on other queries than the rest.',
  ].filter(Boolean);
  return [{ kind: 'table', columns, rows }, ...(notes.length > 0 ? [quiet(notes.join(' '))] : [])];
}

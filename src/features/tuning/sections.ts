import { ROW_SETTINGS } from '../../config/row-settings.js';
import { count, dollars, grouped } from '../../core/words.js';
import {
  type Block,
  formatMetric,
  metricCell,
  noted,
  paragraph,
  providerCell,
  type Section,
  section,
  table,
} from '../../render/document.js';
import { formatDifference } from '../../render/sections/comparisons.js';
import { labelOf, nameOf } from '../../report/catalog.js';
import type { Report } from '../../report/types.js';
import { sum } from '../../stats/describe.js';
import type { Tuning } from './part.js';
import { differingIn, lineOf, settingWords } from './settings-of.js';

function spendWords(
  { setups, spent_usd: spent, shared_usd: shared, everything_usd: all }: Tuning,
  report: Report,
): string {
  const [made, possible] = [sum(setups.map(({ queries }) => queries)), setups.length * report.sample.queries];
  const cost =
    spent && all
      ? `cost ${dollars(spent)}, ${Math.round((100 * spent) / all)}% of the ${dollars(all)} for running them all in full`
      : `took ${grouped(made)} of the ${grouped(possible)} tasks of a full run`;
  return `Tuning ${count(setups.length, 'setup')} ${cost}.${shared > 0 ? ` Sharing replies saved ${dollars(shared)}.` : ''}`;
}

/** The few lines that a tuning run comes down to. */
export function winnerSection(report: Report): Section[] {
  const { providers, verdicts, run, tuning } = report;
  if (!tuning) return [];
  const { confirmed, settings } = tuning;
  const pick = providers.find(({ name }) => name === verdicts[0]?.pick && name !== confirmed?.name);
  const figure = confirmed?.n
    ? `Confirmed ${nameOf(run.headline)}: ${formatMetric(run.headline, confirmed)}, on ${count(confirmed.n, 'query', 'queries')} that the race never saw.`
    : 'It is not confirmed yet.';
  const blocks: Block[] = settings
    ? [{ kind: 'command', text: settings }, paragraph(`${figure} ${spendWords(tuning, report)}`)]
    : [paragraph(`The race has no winner${run.complete ? '' : ' yet'}. ${spendWords(tuning, report)}`)];
  if (settings && pick)
    blocks.push(paragraph("The verdict's pick is another setup:"), { kind: 'command', text: lineOf(pick) });
  return [{ id: 'winner', title: "The race's winner, to paste under providers", blocks, leads: true }];
}

function curveSection({ run: { headline } }: Report, { curves, setups }: Tuning): Section {
  const rows = curves.flatMap(({ points: own }) =>
    own.map(({ name, usd_per_task: usd, ...metric }) => {
      const setup = setups.find((it) => it.name === name);
      const raced = [setup?.outcome ?? '', grouped(setup?.queries ?? 0), dollars(setup?.usd ?? null)];
      return [providerCell(name), dollars(usd), metricCell(headline, metric), ...raced];
    }),
  );
  const columns = ['Setup', 'A task', labelOf(headline), 'In the race', 'Asked', 'Cost alone'];
  const note =
    'The figures of the winner and the finalists come from the confirming queries alone, and only they are in the verdict. The others come from the race, which drops a setup for bad luck too.';
  return section('curves', 'Quality against cost, by vendor', noted(table(columns, rows), note));
}

function worthSection({ worth }: Tuning): Section {
  const rows = worth.map(({ vendor, setting, from, to, value, low, high, n, usd_per_task: usd }) => [
    `${vendor}: ${setting}`,
    `${from} to ${to}`,
    formatDifference({ value, low, high }),
    usd === null ? 'unknown' : `${usd < -1e-12 ? '-' : '+'}${dollars(Math.abs(usd) < 1e-12 ? 0 : Math.abs(usd))}`,
    grouped(n),
  ]);
  const columns = ['Setting', 'Change', 'Points', 'A task', 'Queries'];
  const note = 'Each is a mean over the setups that differ in nothing else, with a 95% interval. None is confirmed.';
  return section('worth', 'What each setting was worth', noted(table(columns, rows), note));
}

/** Only where a row overrides a setting of the run, since the method then no longer holds for all. */
function differencesSection({ providers, method }: Report): Section {
  const overridden = ROW_SETTINGS.filter((key) => providers.some(({ configuration }) => key in configuration));
  const keys = [...new Set([...differingIn(providers), ...overridden])];
  const rows = providers.map((row) => [providerCell(row.name), ...keys.map((key) => settingWords(row, key, method))]);
  const title = 'What differs between the rows';
  return section('differences', title, overridden.length > 0 && table(['Provider', ...keys], rows));
}

export function tuningSections(report: Report): Section[] {
  const { tuning } = report;
  const raced = tuning ? [curveSection(report, tuning), worthSection(tuning)] : [];
  return [...raced, differencesSection(report)];
}

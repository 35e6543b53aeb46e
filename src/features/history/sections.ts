import { count, listOf, percent, points } from '../../core/words.js';
import {
  type Block,
  type Cell,
  factList,
  formatMoment,
  joined,
  metricCell,
  providerCell,
  quiet,
  type RichCell,
  type Section,
  tallyCell,
} from '../../render/document.js';
import { labelOf } from '../../report/catalog.js';
import type { Report } from '../../report/types.js';
import { churnTrials } from './churn.js';
import { policiesSection } from './policies/sections.js';
import type { Point } from './series.js';
import type { TrustLine } from './trust/line.js';

const topicName = (topic: TrustLine['topic']): string => (topic === 'reading' ? 'Results read' : labelOf(topic));

/** A provider's headline in one run, which leads to that run's trials. */
function pointCell(headline: string, name: string, point: Point | undefined): RichCell {
  return metricCell(headline, point, { run: point?.run, provider: point?.named ?? name });
}

function seriesBlocks({ history, run: { headline } }: Report): Block[] {
  if (!history) return [];
  const { series, runs, runs_in_series, days, churn_queries, providers } = history;
  const rows = providers.map(({ name, points: own, days, mean, spread, churn, flipped }) => {
    const known = own.filter(({ value }) => value !== null).sort((a, b) => Number(a.value) - Number(b.value));
    const end = (point: Point | undefined): Cell => ({
      ...pointCell(headline, name, point),
      text: percent(point?.value ?? null),
    });
    return [
      providerCell(name),
      `${own.length} / ${days}`,
      percent(mean),
      spread === null ? 'unknown' : points(spread),
      known.length > 0 ? joined(end(known[0]), ' to ', end(known.at(-1))) : 'unknown',
      { ...tallyCell(churnTrials, String(churn_queries), churn_queries), text: percent(churn) },
      { text: percent(flipped), trials: { view: 'changes' as const, opens: 'the changes since the run before' } },
    ];
  });
  const [from, to] = [runs[0], runs.at(-1)].map((run) => run?.created_at.slice(0, 10));
  const stopped = providers
    .filter((provider) => provider.points.some((point) => point.stopped_early))
    .map(({ name }) => name);
  const notes = [
    `${count(runs.length, 'run')} of series ${series}, ${days > 1 ? `on ${days} days from ${from} to ${to}` : `all on ${from}, so the spread between days is unknown`}.`,
    runs_in_series > runs.length &&
      `The series has ${runs_in_series}: a report reads only the nearest in time, and only those that share a provider.`,
    'A provider is pooled only where its configuration is the same, and each day counts once.',
    `The last two columns go from one ${days > 1 ? 'day' : 'run'} to the next; pages are compared on ${count(churn_queries, 'query', 'queries')}.`,
    stopped.length > 0 &&
      `Early stopping cut runs of ${listOf(stopped)} short, which widens the spread and can tilt the mean.`,
  ];
  const columns = ['Provider', 'Runs / days', 'Mean', 'Spread, points', 'Range', 'Pages replaced', 'Queries flipped'];
  const byRun = runs.toReversed().map(({ id, created_at }) => [
    formatMoment(created_at),
    ...providers.map(({ name, points: own }) =>
      pointCell(
        headline,
        name,
        own.find(({ run }) => run === id),
      ),
    ),
  ]);
  return [
    { kind: 'table', columns, rows },
    quiet(notes.filter(Boolean).join(' ')),
    { kind: 'table', columns: ['Run (UTC)', ...providers.map(({ name }) => name)], rows: byRun },
  ];
}

function trustBlocks({ trust = [] }: Report): Block[] {
  return factList(trust.map(({ topic, status, message }) => [`${topicName(topic)} (${status})`, message]));
}

export function historySections(report: Report): Section[] {
  const { history, run } = report;
  const trend = history && { ...history, metric: run.headline };
  return [
    policiesSection(report),
    { id: 'history', title: `${labelOf(run.headline)} over time`, blocks: seriesBlocks(report), trend },
    { id: 'trust', title: 'How far to trust this', blocks: trustBlocks(report) },
  ];
}

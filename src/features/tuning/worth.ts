import { groupBy } from '../../core/collections.js';
import { canonicalJson } from '../../core/json.js';
import { isMade, perProvider, type TrialSummary, taskUsd } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';
import { frameOf, unitsOf } from '../../report/frame.js';
import { scoresOf } from '../../report/scores.js';

import type { ProviderReport, Report } from '../../report/types.js';
import { mean } from '../../stats/describe.js';
import { intervalOf, pairedGap } from '../../stats/gap.js';
import { byVendor, differingIn, settingsOf, settingWords } from './settings-of.js';

/** What changing one setting of one vendor did, over all the setups that differ in nothing else. */
export interface Worth {
  vendor: string;
  setting: string;
  from: string;
  to: string;
  /** The change in the headline, on the queries that all those setups were asked. */
  value: number;
  low: number;
  high: number;
  n: number;
  /** The change in the cost of a task. Null if a price is unknown. */
  usd_per_task: number | null;
}

type Step = [from: ProviderReport, to: ProviderReport];

/** For each value of a setting and the next, the pairs of setups that differ in just that. */
function stepsOf(rows: ProviderReport[], setting: string, varied: string[], { method }: Report): Step[][] {
  const valuesOf = (row: ProviderReport, keys: string[]): string =>
    canonicalJson(keys.map((key) => settingsOf(row).get(key) ?? null));
  const rest = varied.filter((key) => key !== setting);
  const words = ([row]: ProviderReport[]): string => (row ? settingWords(row, setting, method) : '');
  const levels = [...groupBy(rows, (row) => valuesOf(row, [setting])).values()].sort((a, b) =>
    words(a).localeCompare(words(b), 'en', { numeric: true }),
  );
  const stepTo = (level: ProviderReport[], before: ProviderReport[]): Step[] => {
    const others = new Map(before.map((row) => [valuesOf(row, rest), row]));
    return level.flatMap((to): Step[] => {
      const from = others.get(valuesOf(to, rest));
      return from ? [[from, to]] : [];
    });
  };
  return levels.map(
    (level, at) =>
      levels
        .slice(0, at)
        .map((before) => stepTo(level, before))
        .findLast(({ length }) => length > 0) ?? [],
  );
}

/** Later queries were put only to the setups that did well, so a step counts just those that all of its setups have. */
export function worthOf(data: RunData, report: Report): Worth[] {
  const counted = data.trials.filter(
    (trial) =>
      isMade(trial) &&
      !data.queries.get(trial.queryId)?.unanswerable &&
      (data.run.design.reportRepeats !== 'first' || trial.repeat === 0),
  );
  const trials = perProvider(counted);
  const scores = new Map([...trials].map(([name, own]) => [name, scoresOf(own).byQuery]));
  const measure = (steps: Step[]): Pick<Worth, 'value' | 'low' | 'high' | 'n' | 'usd_per_task'> => {
    const ids = [...data.queries.keys()].filter((id) => steps.flat().every(({ name }) => scores.get(name)?.has(id)));
    const column = (side: 0 | 1): number[] =>
      ids.map((id) => mean(steps.map((step) => scores.get(step[side].name)?.get(id) ?? 0)));
    const gap = pairedGap(column(1), column(0), { units: unitsOf(frameOf(data), ids) });
    const shared = new Set(ids);
    const priceOf = ({ name, metrics }: ProviderReport): number =>
      metrics.cost_per_task_usd?.value === null
        ? Number.NaN
        : mean(
            (trials.get(name) ?? []).flatMap((it: TrialSummary) => (shared.has(it.queryId) ? (taskUsd(it) ?? 0) : [])),
          );
    const usd = mean(steps.map(([from, to]) => priceOf(to) - priceOf(from)));
    return { ...intervalOf(gap, false), n: gap.n, usd_per_task: Number.isNaN(usd) ? null : usd };
  };
  return byVendor(report.providers).flatMap(({ vendor, rows }) => {
    const varied = differingIn(rows);
    return varied.flatMap((setting) =>
      stepsOf(rows, setting, varied, report).flatMap((steps) => {
        const [from = '', to = ''] = steps[0]?.map((row) => settingWords(row, setting, report.method)) ?? [];
        const measured = steps.length > 0 && from !== to ? measure(steps) : undefined;
        return measured?.n ? { vendor, setting, from, to, ...measured } : [];
      }),
    );
  });
}

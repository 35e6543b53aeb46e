import { line, ruleX } from '@observablehq/plot';
import type { VNode } from 'preact';
import { labelOf } from '../../report/catalog.js';
import type { Trend } from '../document.js';
import { Chart, shapesAt, shareAxis } from './chart.js';
import { ticksAround } from './interval.js';
import { Legend, useLooks } from './provider.js';

const MOST_DATES = 6;
/** The share of the space between two runs over which one run's providers are spread, so that their intervals show. */
const SPREAD = 0.12;

/**  Runs are evenly spaced, since several may share a day. */
export function TrendChart({ metric, runs, providers }: Trend): VNode {
  const looks = useLooks();

  const tracks = providers.map(({ name, points }, place) => ({
    look: looks(name),
    points: points.flatMap((point) => {
      const x = runs.findIndex(({ id }) => id === point.run) + ((place + 0.5) / providers.length - 0.5) * SPREAD;
      return point.value === null ? [] : { ...point, x, y: point.value };
    }),
  }));
  const ticks = ticksAround(tracks.flatMap(({ points }) => points));
  const oneDay = new Set(runs.map(({ created_at }) => created_at.slice(0, 10))).size === 1;
  const dated = [...runs.keys()].filter((index) => index % Math.ceil(runs.length / MOST_DATES) === 0);
  const dateOf = (index: number): string => runs[index]?.created_at.slice(...(oneDay ? [11, 16] : [5, 10])) ?? '';
  const marks = tracks.map(({ look, points }) => [
    ruleX(points, { x: 'x', y1: 'low', y2: 'high', stroke: look.colour, strokeOpacity: 0.35, strokeWidth: 2 }),
    line(points, { x: 'x', y: 'y', stroke: look.colour, strokeDasharray: look.dashes, strokeWidth: 1.5 }),
    shapesAt(points, look, 1),
  ]);
  return (
    <figure class="trend">
      <Chart
        label={`${labelOf(metric)} in each of ${runs.length} runs. The table below has the figures.`}
        options={{
          width: 560,
          x: {
            domain: [-0.25, runs.length - 0.75],
            label: oneDay ? 'Run, by time (UTC)' : 'Run, by month and day',
            ticks: dated,
            tickFormat: dateOf,
          },
          y: shareAxis(labelOf(metric), ticks),
          marks,
        }}
      />
      <Legend names={providers.map(({ name }) => name)} />
    </figure>
  );
}

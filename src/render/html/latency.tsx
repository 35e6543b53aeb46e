import { line, ruleY } from '@observablehq/plot';
import type { VNode } from 'preact';
import { duration } from '../../core/words.js';
import type { LatencySpread } from '../../report/latency.js';
import { tallyLink } from '../links.js';
import { BlockView } from './blocks.js';
import { amountAxis, Chart, shapesAt, shareAxis, shortTime } from './chart.js';
import { useLooks } from './provider.js';

const MARKED = [50, 95];
const LISTED = [50, 95, 99, 100];

/** For each provider, the share of its calls that were done within a given time. */
export function Latencies({ spreads }: { spreads: LatencySpread[] }): VNode {
  const looks = useLooks();
  // The slowest single call would squeeze all the others against the axis. The table has it.
  const curves = spreads.map(({ provider, percentiles }) => ({
    look: looks(provider),
    points: percentiles.slice(0, 100).map((x, step) => ({ x, y: step / 100 })),
  }));
  const times = curves.flatMap(({ points }) => points.map(({ x }) => x));
  const [x, y] = [amountAxis('Time', times, shortTime), shareAxis('Calls done', [0, 0.25, 0.5, 0.75, 0.95], [0, 1])];
  const marks = [
    ruleY([0], { strokeOpacity: 0.3 }),
    curves.map(({ look, points }) =>
      line(points, { x: 'x', y: 'y', stroke: look.colour, strokeDasharray: look.dashes, strokeWidth: 1.75 }),
    ),
    curves.map(({ look, points }) =>
      shapesAt(
        MARKED.flatMap((step) => points[step] ?? []),
        look,
        1,
      ),
    ),
  ];
  const rows = spreads.map(({ provider, calls, percentiles }) => [
    { text: provider, provider },
    ...LISTED.map((step) => ({
      text: duration(percentiles[step] ?? null),
      trials: tallyLink({ name: 'timed', unit: 'call' }, '', calls, { sort: 'slowest' }),
    })),
  ]);
  return (
    <>
      <div class="figures">
        <figure>
          <Chart
            label="The share of each provider's calls done within a given time. The table beside it has the figures."
            options={{ x, y, marks }}
          />
        </figure>
        <div>
          <BlockView
            label="Latency"
            block={{ kind: 'table', columns: ['Provider', 'p50', 'p95', 'p99', 'Slowest'], rows }}
          />
        </div>
      </div>
      <p class="note">
        Further left is faster, and steeper is steadier. Only calls that succeeded are timed, from sending to the last
        byte; a failed call counts against the score instead.
      </p>
    </>
  );
}

import type { VNode } from 'preact';
import type { Metric } from '../../report/types.js';
import { Shape, useLooks } from './provider.js';

/** The shares at which a scale has a line. It runs from the first to the last. */
export type Ticks = number[];

export const WHOLE_RANGE: Ticks = [0, 0.25, 0.5, 0.75, 1];

/** Round shares that enclose every interval. */
export function ticksAround(metrics: (Metric | undefined)[]): Ticks {
  const shares = metrics.flatMap((metric) => [metric?.low ?? [], metric?.value ?? [], metric?.high ?? []].flat());
  const [low, high] = [Math.min(...shares) * 100, Math.max(...shares) * 100];
  const step = [2, 5, 10, 20].find((size) => Math.ceil(high / size) - Math.floor(low / size) <= 4);
  if (!step || !(high > low)) return WHOLE_RANGE;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => ((first + index) * step) / 100);
}

function place(ticks: Ticks, share: number): string {
  const [from = 0, to = 1] = [ticks[0], ticks.at(-1)];
  return `${(((share - from) / (to - from)) * 100).toFixed(2)}%`;
}

/** One row of an interval plot. It stretches to its cell, and the figures beside it say the same in words. */
export function Interval(props: { metric: Metric | undefined; provider: string | undefined; ticks: Ticks }): VNode {
  const { metric, provider, ticks } = props;
  const looks = useLooks();
  const colour = provider === undefined ? 'currentColor' : looks(provider).colour;
  const { value = null, low = null, high = null } = metric ?? {};
  return (
    <svg class="interval" aria-hidden="true">
      {ticks.map((tick) => (
        <line key={tick} class="tick" x1={place(ticks, tick)} x2={place(ticks, tick)} y1="0" y2="100%" />
      ))}
      {low !== null && high !== null && (
        <line class="range" stroke={colour} x1={place(ticks, low)} x2={place(ticks, high)} y1="50%" y2="50%" />
      )}
      {value !== null && (
        <svg x={place(ticks, value)} y="50%" aria-hidden="true">
          {provider === undefined ? <circle r="4" fill={colour} /> : <Shape provider={provider} />}
        </svg>
      )}
    </svg>
  );
}

export function IntervalAxis({ ticks }: { ticks: Ticks }): VNode {
  return (
    <svg class="axis" aria-hidden="true">
      {ticks.map((tick) => (
        <text key={tick} x={place(ticks, tick)} y="12" text-anchor="middle">
          {Math.round(tick * 100)}%
        </text>
      ))}
    </svg>
  );
}

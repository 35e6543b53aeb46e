import { dot, type Markish, type PlotOptions, plot, type ScaleOptions } from '@observablehq/plot';
import { h, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Look } from './provider.js';
import { Around } from './surroundings.js';

const DROPPED = /^(style|class|aria-.*|font-family)$/;

/** Plot's drawing as Preact's, without the inline styles that a strict content security policy forbids. */
function adopt(element: Element, extra: Record<string, string> = {}): VNode {
  const kept = [...element.attributes].filter(({ name }) => !DROPPED.test(name));
  const children = [...element.children].filter(({ localName }) => localName !== 'style');
  return h<object>(
    element.localName,
    { ...Object.fromEntries(kept.map(({ name, value }) => [name, value])), ...extra },
    element.children.length > 0 ? children.map((child) => adopt(child)) : element.textContent,
  );
}

export const CHART = { width: 440, height: 280, marginLeft: 46, marginRight: 20, marginTop: 28, marginBottom: 42 };

/** `label` tells what the chart shows to a reader who cannot see it. */
export function Chart({ label, options }: { label: string; options: PlotOptions }): VNode {
  const { document } = useContext(Around);
  return adopt(plot({ ...CHART, ...options, document }), { class: 'chart', role: 'img', 'aria-label': label });
}

/** A provider's own shape at each of the points. */
export function shapesAt(points: { x: number | Date; y: number }[], { colour, rings }: Look, scale = 1.15): Markish {
  const draw = (path: Pick<CanvasPath, 'moveTo' | 'lineTo' | 'closePath'>): void => {
    for (const ring of rings) {
      for (const [index, [x, y]] of ring.entries()) path[index === 0 ? 'moveTo' : 'lineTo'](x * scale, y * scale);
      path.closePath();
    }
  };
  return dot(points, {
    x: 'x',
    y: 'y',
    symbol: { draw },
    fill: colour,
    stroke: 'var(--paper)',
    strokeWidth: 1.5,
    paintOrder: 'stroke',
  });
}

const asPercent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

/** The upright axis of a chart of shares. */
export function shareAxis(label: string, ticks: number[], domain = [ticks[0], ticks.at(-1)]): ScaleOptions {
  return { domain, label, ticks, tickFormat: asPercent, tickSize: 0, grid: true };
}

/** An axis for costs or times, with round ticks: logarithmic where they differ more than thirtyfold and none is 0. */
export function amountAxis(
  label: string,
  values: number[],
  tickFormat: (amount: number) => string,
): ScaleOptions & { domain: [number, number] } {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (!(least > 0 && most / least > 30))
    return { type: 'linear', domain: [0, most * 1.2 || 1], label, ticks: 4, tickFormat };
  const [from, to] = [least / 1.5, most * 1.5];
  const first = Math.floor(Math.log10(from));
  const powers = Array.from({ length: Math.ceil(Math.log10(to)) - first + 1 }, (_, step) => 10 ** (first + step));
  const ticks = powers
    .flatMap((power) => (to / from > 1000 ? power : [power, 3 * power]))
    .filter((at) => at >= from && at <= to);
  return { type: 'log', domain: [from, to], label: `${label}, log scale`, ticks, tickFormat };
}

export function shortTime(ms: number): string {
  const [amount, unit] = ms < 1000 ? [ms, 'ms'] : ms < 600_000 ? [ms / 1000, 's'] : [ms / 60_000, 'min'];
  return `${Number(amount.toPrecision(3))} ${unit}`;
}

import { line, ruleX, scale, text } from '@observablehq/plot';
import type { VNode } from 'preact';
import { groupBy } from '../../core/collections.js';
import { dollars, listOf } from '../../core/words.js';
import { labelOf } from '../../report/catalog.js';
import { unusableIn } from '../../report/decision/rivals.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { figureOf } from '../standing.js';
import { amountAxis, CHART, Chart, shapesAt, shareAxis, shortTime } from './chart.js';
import { frontierOf } from './frontier.js';
import { ticksAround } from './interval.js';
import { placeLabels } from './labels.js';
import { Legend, useLooks } from './provider.js';

interface Axis {
  noun: string;
  label: string;
  amountOf(provider: ProviderReport): number | null;
  format(amount: number): string;
}

function costPer1k({ metrics }: ProviderReport): number | null {
  const usd = metrics.cost_per_task_usd?.value ?? null;
  return usd && usd * 1000;
}

const AXES: Axis[] = [
  {
    noun: 'cost',
    label: 'Cost per 1,000 queries',
    amountOf: costPer1k,
    format: (usd) => dollars(usd).replace(/\.00$/, ''),
  },
  { noun: 'wait', label: 'Median wait', amountOf: (provider) => figureOf(provider, 'wait_p50_ms'), format: shortTime },
];

interface TradeoffProps {
  providers: ProviderReport[];
  report: Report;
  axis: Axis;
}

function Tradeoff({ providers, report: { run, verdicts, tuning }, axis }: TradeoffProps): VNode | null {
  const [{ headline }, unusable] = [run, unusableIn(verdicts)];
  const looks = useLooks();
  const title = `Quality against ${axis.noun}`;
  const offers = providers.flatMap((provider) => {
    const [x, score] = [axis.amountOf(provider), provider.metrics[headline]];
    return x === null || !score || score.value === null ? [] : { ...provider, ...score, x, y: score.value };
  });
  const missing = providers.filter(({ name }) => !offers.some((offer) => offer.name === name)).map(({ name }) => name);
  const unknown = missing.length > 0 ? ` Not drawn, for want of a ${axis.noun} or a score: ${listOf(missing)}.` : '';
  if (offers.every(({ x }) => x === 0)) return null;

  const ticks = ticksAround(offers);
  const amounts = offers.map((offer) => offer.x);
  const [x, y] = [amountAxis(axis.label, amounts, axis.format), shareAxis(labelOf(headline), ticks)];
  const across = scale({ x: { ...x, range: [0, CHART.width - CHART.marginLeft - CHART.marginRight] } });
  const down = scale({ y: { ...y, range: [CHART.height - CHART.marginTop - CHART.marginBottom, 0] } });
  // Names are never cut, since setups often differ only in their last words.
  const placings = placeLabels(
    offers.map((offer) => ({ name: offer.name, x: across.apply(offer.x), y: down.apply(offer.y) })),
    CHART.width - CHART.marginLeft,
  );
  const frontier = frontierOf(offers.filter(({ name, baseline }) => !baseline && !unusable.includes(name)));
  const caption = `${frontier.length > 0 ? `On the frontier: ${listOf(frontier.map(({ name }) => name))}.` : ''}${unknown}`;
  const steps = [...frontier, ...frontier.slice(-1).map((best) => ({ ...best, x: x.domain[1] }))];
  const marks = [
    line(steps, {
      x: 'x',
      y: 'y',
      curve: 'step-after',
      stroke: 'var(--quiet)',
      strokeWidth: 1,
      strokeDasharray: '3 4',
    }),
    tuning?.curves.map(({ points }) => {
      const names = points.map(({ name }) => name);
      const own = frontierOf(offers.filter(({ name }) => names.includes(name)));
      const { colour, dashes } = looks(names[0] ?? '');
      return line(own, { x: 'x', y: 'y', stroke: colour, strokeDasharray: dashes, strokeWidth: 1.5 });
    }),
    ruleX(offers, {
      x: 'x',
      y1: 'low',
      y2: 'high',
      stroke: ({ name }) => looks(name).colour,
      strokeOpacity: 0.45,
      strokeWidth: 2,
    }),
    offers.map((offer) => shapesAt([offer], looks(offer.name))),
    offers.map(
      (offer, index) =>
        placings[index] &&
        text([offer], { x: 'x', y: 'y', text: 'name', fill: 'var(--ink)', stroke: 'var(--paper)', ...placings[index] }),
    ),
  ];
  return (
    <figure>
      <h3>{title}</h3>
      <Chart label={`${title}. ${caption}`} options={{ x, y, color: { type: 'identity' }, marks }} />
      {placings.length === 0 && <Legend names={offers.map(({ name }) => name)} />}
      <figcaption>{caption}</figcaption>
    </figure>
  );
}

/** Whether any provider has a score, and a cost or a wait to set it against. */
export function hasTradeoffs({ providers, run }: Report): boolean {
  return providers.some((it) => it.metrics[run.headline]?.n && AXES.some(({ amountOf }) => amountOf(it)));
}

export function Tradeoffs({ report }: { report: Report }): VNode {
  const bands = [...groupBy(report.providers, ({ band }) => band)];
  return (
    <>
      {bands.map(([band, own]) => (
        <div key={band}>
          {bands.length > 1 && <p class="eyebrow">Band {band}</p>}
          <div class="figures">
            {AXES.map((axis) => (
              <Tradeoff key={axis.noun} providers={own} report={report} axis={axis} />
            ))}
          </div>
        </div>
      ))}
      <p class="note">
        Up and to the left is better. The dashed frontier is the best measured score to be had at each cost or wait; it
        does not say that a gap is real. Upright lines are 95% intervals.
        {report.tuning && " A solid line joins one vendor's best setups."}
      </p>
    </>
  );
}

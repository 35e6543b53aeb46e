import { isObject } from '../../core/json.js';
import { count, dollars } from '../../core/words.js';
import { labelOf } from '../../report/catalog.js';
import type { Method, ProviderReport, Report } from '../../report/types.js';
import { type Block, factList, formatMoment, type Section, section } from '../document.js';

type Row = [string, string];

const CONVENTIONS = {
  mean: 'averaged for each query',
  first: 'only the first pass counts',
  best: "each provider's best whole pass counts",
};
const LEFT_OUT: Record<string, string> = {
  tuning: 'for tuning',
  expired: 'expired',
  filtered: 'not matching --where',
  sampled: 'outside the sample',
};

function describe(value: unknown): string {
  if (Array.isArray(value)) return value.map(describe).join('; ');
  if (!isObject(value)) return String(value);
  const given = Object.entries(value).filter(([, item]) => item !== undefined && item !== null);
  return given.map(([key, item]) => `${key}: ${typeof item === 'object' ? JSON.stringify(item) : item}`).join(', ');
}

function queriesRow({ source, version, first_seen, rows, asked, left_out }: Method['query_set']): Row {
  const left = Object.entries(left_out).flatMap(([reason, n]) => (n > 0 ? `${n} ${LEFT_OUT[reason]}` : []));
  const leftOut = left.length > 0 ? ` Left out: ${left.join(', ')}.` : '';
  return [
    'Queries',
    `${asked} of ${count(rows, 'row')} in ${source} (version ${version}, first seen ${first_seen.slice(0, 10)}).${leftOut}`,
  ];
}

function providerRow({ name, endpoint, configuration, price, caveats }: ProviderReport): Row {
  const { name: _name, api_key: _key, base_url: _address, notes, ...settings } = configuration;
  const cost = price
    ? `${dollars(price.usd_per_1k)} per 1,000 (${[price.source, price.date].filter(Boolean).join(', ')})`
    : 'unknown';
  return [
    name,
    [
      `${endpoint} (${describe(settings)}).`,
      `Price: ${cost}.`,
      ...(notes ? [`Notes: ${describe(notes)}.`] : []),
      ...caveats,
    ].join(' '),
  ];
}

function priceLinks(providers: ProviderReport[]): Block[] {
  const items = providers.flatMap(({ name, price }) =>
    price?.url ? { text: `The price of ${name}`, url: price.url } : [],
  );
  return items.length > 0 ? [{ kind: 'links', items }] : [];
}

export function methodSection({ run, method, providers }: Report): Section {
  const rows: Row[] = [
    ['Run', `${run.id}, scoring ${run.scoring}, series ${run.series}`],
    ['Date', `${formatMoment(run.created_at)} UTC`],
    ['Region', method.region ?? 'not given'],
    [
      'Protocol',
      `${run.protocol}; ${count(method.results, 'result')}, timeout ${method.timeout_seconds} s, ${count(method.retries, 'retry', 'retries')}, seed ${method.seed}`,
    ],
    queriesRow(method.query_set),
    ['Repeats', `${method.repeats}; ${CONVENTIONS[method.report_repeats]}`],
    ...Object.entries(method.settings).map(([name, value]): Row => [labelOf(name), describe(value)]),
    ['Versions', `searchproof ${method.versions.searchproof}, Node ${method.versions.node}`],
  ];
  return section('method', 'Method', factList(rows), factList(providers.map(providerRow)), priceLinks(providers));
}

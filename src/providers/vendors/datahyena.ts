import { digest, isObject, type JsonObject } from '../../core/json.js';
import { grouped } from '../../core/words.js';
import { textOf } from '../hits.js';
import { categoriesOf, domainOf, unknownCompany } from './events.js';
import { apiKey, get, type Vendor } from './vendor.js';

const INCLUDE = new Map([
  ['receives_financing', 'funding'],
  ['acquires', 'acquisitions'],
  ['hires', 'exec_moves'],
  ...['funding', 'acquisitions', 'exec_moves'].map((own): [string, string] => [own, own]),
]);
const UNREAD = /^id$|Id$|^(createdAt|updatedAt|slug)$|^(logo|image)/;
const SOURCES = /^(sources?|sourceUrls?|urls?|articles|citations)$/;

/** An amount in full and as news would write it, since a gold answer can have either. */
function dollarsOf(usd: number): string {
  const full = `$${grouped(usd)}`;
  const short = usd.toLocaleString('en-US', { notation: 'compact', compactDisplay: 'long', maximumFractionDigits: 3 });
  return usd < 1e6 ? full : `$${short} (${full})`;
}

/** An event has no excerpt, so its fields become lines such as "company name: Acme". Nothing is added to them. */
function linesOf(value: unknown, label: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => linesOf(item, label));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) =>
      UNREAD.test(key) || SOURCES.test(key)
        ? []
        : linesOf(item, `${label} ${key.replace(/[A-Z]/g, ' $&').toLowerCase()}`.trim()),
    );
  }
  const text = typeof value === 'number' && label.endsWith('usd') ? dollarsOf(value) : textOf(value);
  return text ? [`${label}: ${text}`] : [];
}

function sourceOf(record: JsonObject): string | undefined {
  const sources = Object.entries(record).flatMap(([key, value]) => (SOURCES.test(key) ? [value] : []));
  return JSON.stringify(sources).match(/"(https?:[^"]+)"/)?.[1];
}

export const datahyena: Vendor = {
  use: 'datahyena',
  title: 'Datahyena',
  modes: [],
  origin: 'https://api.datahyena.com',
  keys: ['DATAHYENA_API_KEY'],
  headers: apiKey,
  band: 'news',
  byCompany: true,
  caveats: [
    'It holds only funding, acquisitions and executive moves, as records whose fields are read as text.',
    'It sells 500 credits for $25 (OpenBenchmarks, 2026-09-15); how many a call takes is unknown.',
  ],
  ratePerSecond: 5,
  price: { source: 'unknown', per1k: () => undefined },
  request: ({ row }) =>
    get('/v1/companies/timeline', { domain: domainOf(row), include: INCLUDE.get(categoriesOf(row)[0] ?? '') }),
  meaning: unknownCompany,
  list: 'data.events',
  needs: 'announcedAt',
  hit(event) {
    // The record may be wrapped in a field that names its kind.
    const kind = ['funding', 'acquisition', 'execMove', 'exec_move'].find((name) => isObject(event[name]));
    const inner = event[kind ?? ''];
    const record = isObject(inner) ? { ...event, [kind ?? '']: null, ...inner } : event;
    const [url, lines] = [sourceOf(record), linesOf(record, '')];
    return {
      url,
      title: record.title ?? kind ?? record.type,
      text: lines,
      dates: [record.announcedAt, record.effectiveDate, record.date],
      id: url || lines.length === 0 ? undefined : (record.id ?? digest(record, 16)),
    };
  },
};

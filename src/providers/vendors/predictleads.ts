import { isObject, type JsonObject } from '../../core/json.js';
import { encode } from '../address.js';
import { valueAt } from '../hits.js';
import { categoriesOf, domainOf, unknownCompany } from './events.js';
import { get, type Vendor } from './vendor.js';

function attributesOf(resource: unknown): JsonObject {
  return isObject(resource) && isObject(resource.attributes) ? resource.attributes : {};
}

/** JSON:API keeps an event's article apart, under `included`. */
function articleOf(event: JsonObject, included: unknown): JsonObject {
  const source = valueAt(event, 'relationships.most_relevant_source.data');
  if (!isObject(source) || !Array.isArray(included)) return {};
  const isSource = (item: unknown): boolean =>
    isObject(item) && item.id === source.id && (!source.type || !item.type || item.type === source.type);
  return attributesOf(included.find(isSource));
}

export const predictleads: Vendor = {
  use: 'predictleads',
  title: 'PredictLeads',
  modes: [],
  origin: 'https://predictleads.com',
  keys: ['PREDICTLEADS_API_KEY', 'PREDICT_LEADS_API_KEY'],
  tokens: ['PREDICTLEADS_API_TOKEN', 'PREDICT_LEADS_API_TOKEN'],
  headers: (key, token) => ({ 'x-api-key': key, 'x-api-token': token }),
  band: 'news',
  byCompany: true,
  ratePerSecond: 5,
  price: { source: 'OpenBenchmarks', date: '2026-09-15', per1k: () => 40 },
  request: ({ row, count }) =>
    // The category for mergers is not known to be on its list, and one that is not could be refused.
    get(`/api/v3/companies/${encode(domainOf(row))}/news_events`, {
      limit: count,
      'categories[]': categoriesOf(row).filter((category) => category !== 'merges_with'),
    }),
  meaning: unknownCompany,
  list: 'data',
  needs: 'attributes.summary',
  hit(event, { body }) {
    const { summary, article_sentence, found_at } = attributesOf(event);
    const { url, title, published_at } = articleOf(event, body.included);
    return {
      url,
      title: title ?? summary,
      text: [summary, article_sentence],
      dates: [published_at, found_at],
      id: url || !summary ? undefined : event.id,
    };
  },
};

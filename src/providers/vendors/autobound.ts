import { isObject } from '../../core/json.js';
import { categoriesOf, domainOf, unknownCompany } from './events.js';
import { apiKey, post, type Vendor } from './vendor.js';

export const autobound: Vendor = {
  use: 'autobound',
  title: 'Autobound',
  modes: [],
  origin: 'https://signals.autobound.ai',
  keys: ['AUTOBOUND_API_KEY'],
  headers: apiKey,
  band: 'news',
  byCompany: true,
  caveats: ['It sells 2,000 credits for $19 (OpenBenchmarks, 2026-09-15); how many a call takes is unknown.'],
  ratePerSecond: 5,
  price: { source: 'unknown', per1k: () => undefined },
  request({ row, count }) {
    const subtypes = categoriesOf(row);
    return post('/v1/companies/enrich', {
      domain: domainOf(row),
      signal_types: ['news'],
      ...(subtypes.length > 0 && { signal_subtypes: subtypes }),
      limit: count,
    });
  },
  meaning: unknownCompany,
  list: 'signals',
  needs: 'data.url',
  hit({ signal_id, signal_name, detected_at, data }) {
    const { url, title, summary, article_sentence, body, published_at } = isObject(data) ? data : {};
    return {
      url,
      title: title ?? signal_name,
      text: [summary, article_sentence, body],
      dates: [published_at, detected_at],
      id: url ? undefined : signal_id,
    };
  },
};

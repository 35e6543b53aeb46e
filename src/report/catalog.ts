import { byText } from '../core/collections.js';
export type Unit = 'share' | 'ms' | 'seconds' | 'usd' | 'number';

const LABELS: Record<string, string> = {
  mrr: 'MRR',
  set_f1: 'Set F1',
  urls_undecided: 'Undecided',
  url_validity_of_all: 'Valid, of all cited',
  citation_links: 'Links',
  dangling_marker_count: 'Markers to nowhere',
  consulted_count: 'Only consulted',
  cited_domains: 'Domains',
  claims_checked: 'Could be checked',
  claims_supported_of_all: 'Supported, of all cited',
  card_score_verified: 'On verified cards',
  claim_count: 'Claims',
  hit_characters: 'Characters a hit',
  hits_cut: 'Hits past the cap',
  report_characters: 'Characters a report',
  claims_uncited: 'With no citation',
  acceptable_source: 'From an acceptable source',
  search_calls: 'Searches',
  failed_search_calls: 'Failed searches',
  fetch_calls: 'Fetches',
  failed_fetch_calls: 'Failed fetches',
  fetch_latency_mean_ms: 'Mean fetch latency',
  withheld_count: 'Results withheld',
  url_validity: 'URL validity',
  latency_mean_ms: 'Mean latency',
  latency_p50_ms: 'p50 latency',
  latency_p95_ms: 'p95 latency',
  wait_p50_ms: 'p50 wait',
  wait_p95_ms: 'p95 wait',
  monthly_cost_usd: 'A month',
  monthly_search_cost_usd: 'Of that, search',
  monthly_fetch_cost_usd: 'Of that, fetching',
  monthly_model_cost_usd: 'Of that, model',
  monthly_failure_cost_usd: 'Failures, a month',
  monthly_cost_with_failures_usd: 'With failures, a month',
  cost_with_failures_usd: 'With failures, a task',
  task_seconds: 'Time per task',
  list_usd_per_1k: 'List price per 1,000',
  search_list_cost_usd: 'Search at list price',
  search_usd_per_1k_correct: 'Search per 1,000 correct',
};

/** A metric's name gives its unit, so a stage can measure something new with no further step. */
export function unitOf(metric: string): Unit {
  if (metric.endsWith('_ms')) return 'ms';
  if (metric.endsWith('_seconds')) return 'seconds';
  if (/(^|_)usd(_|$)/.test(metric)) return 'usd';
  return /(^|_)(tokens|characters|calls|credits|days|links|domains|count)(_|$)|^citations$/.test(metric)
    ? 'number'
    : 'share';
}

export function labelOf(metric: string): string {
  const words = metric.replace(/_(usd|ms)$/, '').replaceAll('_', ' ');
  return (
    LABELS[metric] ??
    words
      .replace(/^ar@/, 'AR@')
      .replace(/^[a-z]/, (letter) => letter.toUpperCase())
      .replace(/^Ndcg/, 'nDCG')
  );
}

/** A label as it reads inside a sentence. */
export function nameOf(metric: string): string {
  return labelOf(metric).replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
}

/** By name, with `ar@5` before `ar@10`. */
export function byMetric(a: string, b: string): number {
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(6, '0'));
  return byText(padded(a), padded(b));
}

/** Whether one provider's score is won from the others. Then it is no rate of success, and no two scores are independent. */
export const isRelative = (metric: string): boolean => metric === 'preference';

/** What each headline measures, for a reader who has not met it. K stands for its depth. */
const MEANINGS: Record<string, string> = {
  'ar@K': 'the share of queries where one of the first K results holds the answer',
  'hit@K': 'the share of queries where one of the first K results is good enough, and from an acceptable source',
  accuracy: 'the share of queries that were answered correctly',
  card_score: "how well the answers met each query's scoring card, on average",
  preference: 'the share of its comparisons that a provider won, with a tie counting half',
  claims_backed: 'the share of all claims that a cited page bears out',
  claims_supported: 'the share of checked claims that the cited pages bear out',
  url_validity: 'the share of cited pages that exist, of those that could be decided',
};

export function meaningOf(headline: string, subject = labelOf(headline)): string {
  const [, depth = ''] = headline.split('@');
  const meaning = MEANINGS[headline.replace(/@\d+$/, '@K')]?.replace('K', depth);
  return meaning ? `${subject} is ${meaning}. ` : '';
}

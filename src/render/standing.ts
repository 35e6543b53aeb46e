import { labelOf } from '../report/catalog.js';
import type { Verdict } from '../report/decision/types.js';
import type { ProviderReport, Report } from '../report/types.js';

export const figureOf = ({ metrics }: ProviderReport, name: string): number | null => metrics[name]?.value ?? null;

/** Best first. */
export function ranked({ providers, run }: Report): ProviderReport[] {
  const score = ({ metrics }: ProviderReport): number => metrics[run.headline]?.value ?? -1;
  return providers.toSorted((a, b) => score(b) - score(a));
}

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

/** The word beside a provider's name. */
export function standingOf({ name, band, baseline }: ProviderReport, verdicts: Verdict[]): string | null {
  const verdict = verdicts.find((own) => own.band === band);
  if (baseline) return 'baseline';
  if (verdict?.left_out.some(({ provider }) => provider === name)) return 'out';
  return verdict?.pick === name ? 'pick' : verdict?.tied.includes(name) ? 'tied' : null;
}

/** A verdict's reason in two parts: why this pick, and how sure that is. Who was left out is told apart. */
export function reasonOf({ reason, left_out }: Verdict): { why: string; sure: string } {
  const rest = left_out.reduce((text, it) => text.replace(` ${it.provider} is left out: it ${it.why}.`, ''), reason);
  const [why = rest, ...sure] = rest.split(/ (?=This is (?:settled|still open))/);
  return { why, sure: sure.join(' ') };
}

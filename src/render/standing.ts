import type { Verdict } from '../report/decision/types.js';
import type { ProviderReport, Report } from '../report/types.js';

export const figureOf = ({ metrics }: ProviderReport, name: string): number | null => metrics[name]?.value ?? null;

/** Best first. */
export function ranked({ providers, run }: Report): ProviderReport[] {
  const score = ({ metrics }: ProviderReport): number => metrics[run.headline]?.value ?? -1;
  return providers.toSorted((a, b) => score(b) - score(a));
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

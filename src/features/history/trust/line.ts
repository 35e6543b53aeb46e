import type { CoreReport } from '../../../report/types.js';

/** One reason to trust a report, or not to. */
export interface TrustLine {
  topic: 'size' | 'variety' | 'origin' | 'judge' | 'reading' | 'failures' | 'another_day' | 'imported';
  status: 'good' | 'weak' | 'unknown';
  message: string;
}

/** A line from those of the sentences that apply. */
export function line(
  topic: TrustLine['topic'],
  status: TrustLine['status'],
  ...sentences: (string | false)[]
): TrustLine {
  return { topic, status, message: sentences.filter(Boolean).join(' ') };
}

export function warns({ warnings }: CoreReport, code: string): boolean {
  return warnings.some((warning) => warning.code === code);
}

import { keyOf } from '../../queries/names.js';

/** The labels on which a judge and people are compared. */
export interface Scale {
  kind: 'answer' | 'claim' | 'passage';
  /** Worst first. */
  labels: string[];
  /** How other files spell each label. */
  spellings: Record<string, RegExp>;
  hint: string;
}

export const SCALES: Record<Scale['kind'], Scale> = {
  answer: {
    kind: 'answer',
    labels: ['INCORRECT', 'CORRECT'],
    spellings: { CORRECT: /^(true|yes|y|1(\.0)?|correct|right)$/, INCORRECT: /^(false|no|n|0(\.0)?|incorrect|wrong)$/ },
    hint: 'Write true or false.',
  },
  // Collections draw the lines between partial and missing support differently, so only full support is compared.
  claim: {
    kind: 'claim',
    labels: ['not_supported', 'supported'],
    spellings: {
      supported: /^(true|yes|1(\.0)?|complete|(completely|fully)?support(s|ed)?)$/,
      not_supported:
        /^(false|no|0(\.0)?|partial|incomplete|missing|irrelevant|notfound|couldnotcheck|refute[sd]?|contradict(s|ed)?|(not|un|partly|partially)support(s|ed)?)$/,
    },
    hint: 'Write supported, partly_supported, contradicted or not_found.',
  },
  passage: { kind: 'passage', labels: ['0', '1', '2', '3'], spellings: {}, hint: 'Write 0, 1, 2 or 3.' },
};

/** A label as the scale spells it; null if it is none. A whole number off the 0–3 scale counts as it is. */
export function labelOn({ kind, spellings }: Scale, value: unknown): string | null {
  if (value === undefined || typeof value === 'object') return null;
  const text = String(value).trim();
  if (kind === 'passage') return /^\d(\.0)?$/.test(text) ? text.slice(0, 1) : null;
  // A minus sign is lost with the other punctuation, and -1 must not read as 1.
  if (text.startsWith('-')) return null;
  return Object.entries(spellings).find(([, pattern]) => pattern.test(keyOf(text)))?.[0] ?? null;
}

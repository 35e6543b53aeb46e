/** Whose fault each cause of a miss is. */
export const MISS_CAUSES = {
  call_failed: 'provider',
  not_retrieved: 'provider',
  ranked_low: 'provider',
  snippet_lacked_fact: 'provider',
  cut_off: 'ours',
  misread: 'ours',
  unknown: 'unknown',
} as const;
export type MissCause = keyof typeof MISS_CAUSES;

export interface Miss {
  cause: MissCause;
  evidence: string;
}

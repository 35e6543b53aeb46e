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

export const CAUSE_LABELS: Record<MissCause, string> = {
  call_failed: 'Call failed',
  not_retrieved: 'Not retrieved',
  ranked_low: 'Ranked too low',
  snippet_lacked_fact: 'Right page, no fact',
  cut_off: 'Cut by our cap',
  misread: 'Model misread',
  unknown: 'Unknown',
};

export interface Miss {
  cause: MissCause;
  evidence: string;
}

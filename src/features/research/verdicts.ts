/** Worst first. */
export const CLAIM_VERDICTS = [
  'contradicted',
  'not_found',
  'could_not_check',
  'partly_supported',
  'supported',
] as const;
export type ClaimVerdict = (typeof CLAIM_VERDICTS)[number];

const MB = 1024 * 1024;

/** Past these comes a quick refusal. */
export const LIMITS = {
  fileBytes: 500 * MB,
  rows: 1_000_000,
  queryBytes: 32 * 1024,
  responseBytes: 20 * MB,
  redirects: 10,
} as const;

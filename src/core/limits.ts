const MB = 1024 * 1024;

/** Past these comes a quick refusal. */
export const LIMITS = {
  fileBytes: 500 * MB,
  /** Parsing YAML takes about a hundred times its size in memory. */
  yamlBytes: 10 * MB,
  rows: 1_000_000,
  queryBytes: 32 * 1024,
  responseBytes: 20 * MB,
  redirects: 10,
} as const;

export interface QueryLimit {
  characters: number;
  words?: number;
}

/** What every agent is told, whichever provider is behind its tool. No vendor is known to refuse a query within it. */
export const QUERY_LIMIT = 'at most 300 characters and 50 words';

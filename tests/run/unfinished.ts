import { join } from 'node:path';

export const FIXTURE = join(import.meta.dirname, '../fixtures/v1-unfinished');
/** A provider's address is part of a run's identity, so the stand-in must be where it was. */
export const PORT = 24_600;

/** Names a request that a provider charges for. */
export function purchaseOf({ method, path, params, json }) {
  if (path.startsWith('/search/')) return `${path} ${params.get('q')}`;
  return method === 'POST' && path.endsWith('/runs') ? `${path} ${json.query ?? json.input}` : undefined;
}

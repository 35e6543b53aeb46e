import type { Scope } from '../core/exchange.js';
import type { ScopeColumns } from './schema.js';

export function scopeColumns({ queryId, provider, repeat, region }: Scope): ScopeColumns {
  return { query_id: queryId, provider, repeat, region };
}

export function scopeOf({ query_id, provider, repeat, region }: ScopeColumns): Scope {
  return { queryId: query_id, provider, repeat, region };
}

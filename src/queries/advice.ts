import type { Query } from '../core/query.js';
import type { Warning } from '../core/run.js';

/** What would make the set a better test. `asked` are the rows that a run uses. */
export function adviseOn(_all: Query[], _asked: Query[], _today: string): Warning[] {
  return [];
}

import { memo } from '../core/collections.js';
import type { ToolCall } from './traces.js';

/** A trace's spans are exported close together, so older searches can be forgotten. */
export const REMEMBERED = 10_000;

type Sightings = Map<string, Record<ToolCall['seenAs'], number>>;

/** Tells a new search from another span's view of one that has been counted. */
export function newSearches(): (call: ToolCall, query: string) => boolean {
  let recent: Sightings = new Map();
  let older: Sightings = new Map();
  return ({ traceId, seenAs }, query) => {
    if (recent.size >= REMEMBERED) [older, recent] = [recent, new Map()];
    const key = `${traceId} ${query.trim()}`;
    const seen = memo(recent, key, () => older.get(key) ?? { request: 0, tool: 0, retrieval: 0 });
    const counted = Math.max(...Object.values(seen));
    return ++seen[seenAs] > counted;
  };
}

import { LRUCache } from 'lru-cache';
import type { ToolCall } from './traces.js';

/** A trace's spans are exported close together, so older searches can be forgotten. */
export const REMEMBERED = 10_000;

/** Tells a new search from another span's view of one that has been counted. */
export function newSearches(): (call: ToolCall, query: string) => boolean {
  const sightings = new LRUCache<string, Record<ToolCall['seenAs'], number>>({
    max: 2 * REMEMBERED,
    memoMethod: () => ({ request: 0, tool: 0, retrieval: 0 }),
  });
  return ({ traceId, seenAs }, query) => {
    const seen = sightings.memo(`${traceId} ${query.trim()}`);
    const counted = Math.max(...Object.values(seen));
    return ++seen[seenAs] > counted;
  };
}

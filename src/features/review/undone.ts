import type { Undone } from './types.js';

/** What an undo did, for the grader to read. */
export function describeUndone(undone: Undone | null): string {
  if (!undone) return 'There is nothing to undo.';
  if ('mark' in undone) {
    const { value } = undone.mark;
    return `Took back your ${value === null ? 'skip of' : `grade "${value.replaceAll('_', ' ')}" on`} this ${undone.kind}.`;
  }
  const { url, grade, queryId } = undone.page;
  return grade === 0
    ? `Put back the page ${url}, which you took out of query ${queryId}.`
    : `Took back the page ${url}, which you added to query ${queryId}.`;
}

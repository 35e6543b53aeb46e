import type { Published } from '../../core/page.js';

/** One sign of when a page was published. */
export interface Clue extends Published {
  /** How far it can be trusted. Below `ENOUGH`, it can only back up another. */
  weight: number;
}

export const ENOUGH = 4;

/** A name in code as lower-case words: `datePublished` and `date_published` both give "date published". */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ');
}

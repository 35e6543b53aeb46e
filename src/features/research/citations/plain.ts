import { findCitations } from './find.js';
import { linesOf } from './layout.js';
import { plainText } from './sentences.js';

/** A report as words alone, with no link, marker or list of references. */
export function plainReport(text: string): string {
  const { prose, marks } = findCitations({ text });
  return linesOf(prose)
    .map((line) => plainText(prose, line, marks))
    .join('\n');
}

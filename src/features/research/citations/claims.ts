import type { Span } from '../../../core/research.js';
import { UNSPACED } from '../../../core/scripts.js';
import { shorten } from '../../../core/words.js';
import type { Claim, Mark } from '../facts.js';
import type { Cited } from './find.js';
import { unwrappedLines } from './layout.js';
import { plainText, sentencesOf } from './sentences.js';

const WORD = new RegExp(`[${UNSPACED}]{1,2}|[\\p{L}\\p{N}](?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}.,'’-])*`, 'gu');
const CREDIT =
  /^[(_]?(?:(?:sources?|citations?|references?|see(?: also)?|url|doi|via|来源|资料来源|出典|quellen?|fuentes?) ?[:：]|(?:data )?(?:compiled|adapted|sourced) from\W*$)/i;
const TABLE_RULE = /^(?=.*-{2})[\s:|-]+$/;
const LONGEST_HEADING = 120;
const LONGEST_CREDIT = 150;
/** An uncited stretch with fewer words is a label rather than a statement. */
const FEWEST_WORDS = 4;

const wordsIn = (text: string): number => text.match(WORD)?.length ?? 0;

function attach(claim: Claim, marks: readonly Mark[]): void {
  claim.cited ||= marks.length > 0;
  claim.pages = [...new Set([...claim.pages, ...marks.flatMap(({ page }) => page ?? [])])];
}

/** Whether a mark cites this sentence. A vendor's span must cover more than the punctuation at its edge. */
function cites(mark: Mark, { start, end }: Span, prose: string): boolean {
  if (mark.covers && mark.start === mark.end) return start < mark.end && mark.end <= end + 1;
  if (mark.start >= end || mark.end <= start) return false;
  return !mark.covers || wordsIn(prose.slice(Math.max(start, mark.start), Math.min(end, mark.end))) > 0;
}

/** Gives the marks that touch each of a series of spans. Both go in the order of the text, so one pass serves. */
function marksAlong(marks: readonly Mark[], slack = 0): (span: Span) => Mark[] {
  let next = 0;
  let open: Mark[] = [];
  return ({ start, end }) => {
    for (let mark = marks[next]; mark && mark.start <= end + slack; mark = marks[++next]) open.push(mark);
    open = open.filter((mark) => mark.end >= start);
    return [...open];
  };
}

/**
 * The sentences and table rows of a report that could state a fact, each with the pages that it cites.
 * A citation holds for its own sentence. One that stands alone, as in "Source: …", holds for the block before it.
 */
export function findClaims({ prose, marks, pages, citedAsWhole }: Cited): Claim[] {
  const claims: Claim[] = [];
  const lines = unwrappedLines(prose);
  let [heading, columns, before] = ['', '', ''];
  let block: Claim[] = [];
  const marksOn = marksAlong(marks);
  for (const [at, line] of lines.entries()) {
    const own = marksOn(line);
    const written = own.filter(({ covers }) => !covers);
    const isHeading = /^\s*#{1,6} |^\s*\*\*[^*.]+\*\*:?\s*$/.test(line.text) && line.text.length <= LONGEST_HEADING;
    const isRow = /^\s*\|/.test(line.text);
    const overRule = TABLE_RULE.test(lines[at + 1]?.text ?? '') && line.text.includes('|');
    if (TABLE_RULE.test(line.text)) continue;
    if (isHeading && own.length === 0) {
      [heading, before] = [plainText(prose, line, []).replace(/^#+ /, ''), ''];
      continue;
    }
    // The head of a table, which an export may have joined to the paragraph before it.
    const head = overRule ? line.text.indexOf('|') : line.text.length;
    const body = { start: line.start, end: line.start + head, text: line.text.slice(0, head) };
    let startsBlock = /\n[^\n]*\n/.test(prose.slice(lines[at - 1]?.end ?? 0, line.start));

    const marksNear = marksAlong(own, 1);
    for (const sentence of sentencesOf(body, written)) {
      const near = marksNear(sentence);
      const text = plainText(prose, sentence, near);
      const its = near.filter((mark) => cites(mark, sentence, prose));
      if (CREDIT.test(text) || wordsIn(text) === 0) {
        const bare = block.filter(({ cited }) => !cited);
        if (text.length <= LONGEST_CREDIT)
          for (const claim of bare.length > 0 ? bare : block.slice(-1)) attach(claim, its);
        continue;
      }
      if (startsBlock) block = [];
      startsBlock = false;
      const context = [heading, isRow ? columns : before].filter(Boolean).join('\n');
      before = shorten(text, 300);
      if (its.length === 0 && (wordsIn(text) < FEWEST_WORDS || /[?？:：]$/.test(text))) continue;
      const claim: Claim = { ...sentence, text, context, cited: false, pages: [], verdict: null };
      attach(claim, its);
      claims.push(claim);
      block.push(claim);
    }
    if (overRule) [columns, block] = [plainText(prose, { start: body.end, end: line.end }, written), []];
  }
  return citedAsWhole ? claims.map((claim) => ({ ...claim, pages: [...pages.keys()] })) : claims;
}

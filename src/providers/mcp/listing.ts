import type { RawHit } from '../clean.js';

const TITLE = /^(?:(?:\d+\. |#+ )?Title: ?(.*)|\d+\. +(?:\*\*(.*)\*\*|(.+))|#+ (.+))$/is;
const URL_LINE = /^(?:URL|Link|Source): *<?(https?:\/\/[^\s>]+)/i;
const LINK = /^(?:\d+\. +|[-*] +|#+ )?(?:\*\*)?\[([^\]]*)\]\((https?:\/\/\S+)\)(?:\*\*)?[ :–—-]*(.*)$/s;
const DATE = /^(?:Date|Published(?: Date)?): *(.*)$/is;
const UNREAD = /^(?:(?:Author|ID|Favicon|Score):.*|---+)$/;
const LABEL = /^(?:Content|Raw Content|Highlights|Text|Snippet|Description|Summary): */i;

interface Start {
  at: number;
  url: string;
  title: string;
  rest?: string;
}

/** A result starts at a title that has an address just below it. Other headings belong to some page's text. */
function labelledStarts(lines: string[]): Start[] {
  const titled: Start[] = [];
  const bare: Start[] = [];
  for (const [at, line] of lines.entries()) {
    const [, url] = line.match(URL_LINE) ?? [];
    if (!url) continue;
    let above = at - 1;
    while (at - above < 5 && (UNREAD.test(lines[above] ?? '') || DATE.test(lines[above] ?? ''))) above--;
    const title = lines[above]?.match(TITLE)?.slice(1).join('');
    if (title !== undefined) titled.push({ at: above, url, title: title === 'N/A' ? '' : title });
    // An unmarked line that opens the paragraph is this result's title, and must not count for the one before.
    else if (lines[at - 1] && !lines[at - 2]) bare.push({ at: at - 1, url, title: lines[at - 1] ?? '' });
    else bare.push({ at, url, title: '' });
  }
  return titled.length > 0 ? titled : bare;
}

function linkStarts(lines: string[]): Start[] {
  return lines.flatMap((line, at) => {
    const [, title = '', url, rest] = line.match(LINK) ?? [];
    return url ? [{ at, url, title, rest }] : [];
  });
}

/** The results in a tool's text: blocks of "Title:" and "URL:" lines, a numbered list with addresses, or Markdown links. */
export function hitsInText(text: string): RawHit[] {
  const lines = text.split('\n').map((line) => line.trim());
  const labelled = labelledStarts(lines);
  const starts = labelled.length > 0 ? labelled : linkStarts(lines);
  return starts.map(({ at, url, title, rest = '' }, index) => {
    const own = lines.slice(at + 1, starts[index + 1]?.at).filter((line) => !URL_LINE.test(line) && !UNREAD.test(line));
    // The result's date stands just above or just below its text. One further in is the page's own words.
    const edges = [own.findLastIndex(Boolean), own.findIndex(Boolean)];
    const dateAt = edges.find((edge) => DATE.test(own[edge] ?? '')) ?? -1;
    const body = own.filter((_, position) => position !== dateAt).map((line) => line.replace(LABEL, ''));
    return { url, title, text: [rest, ...body].join('\n'), dates: [own[dateAt]?.match(DATE)?.[1]] };
  });
}

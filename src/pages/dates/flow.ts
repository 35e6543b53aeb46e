import { normalise } from '../../core/dates/written.js';
import { fold } from '../../core/scripts.js';

const UNSEEN = /^(script|style|template|noscript|svg|title|select|textarea|button|code|pre|rt)$/;
const INLINE = /^(a|span|b|i|u|em|strong|small|font|time|abbr|sup|sub|label|cite|bdi|mark|img|meta|[\w]+-time)$/;
const LONGEST = 150_000;
const MOST_HEADINGS = 1000;

/** A page's visible text, one block to a line, and where each element lies in it. */
export interface Flow {
  text: string;
  spans: Map<Element, { start: number; end: number }>;
  /** The innermost element at a place in the text. */
  elementAt(offset: number): Element | undefined;
}

const isElement = (node: Node): node is Element => node.nodeType === 1;

export function flowOf(root: Element): Flow {
  const pieces: string[] = [];
  const owners: { start: number; element: Element }[] = [];
  const spans: Flow['spans'] = new Map();
  let length = 0;
  let gap = '';
  const walk = (element: Element): void => {
    if (UNSEEN.test(element.localName) || length > LONGEST) return;
    const edge = INLINE.test(element.localName) ? ' ' : '\n';
    const span = { start: length + 1, end: 0 };
    spans.set(element, span);
    if (gap !== '\n') gap = edge;
    for (const node of element.childNodes) {
      if (isElement(node)) walk(node);
      const piece =
        node.nodeType === 3 && length <= LONGEST ? normalise(node.textContent?.slice(0, LONGEST) ?? '').trim() : '';
      if (!piece && node.nodeType === 3) gap ||= ' ';
      if (!piece) continue;
      owners.push({ start: length + 1, element });
      // The parser splits text at each entity, where no gap belongs.
      const joint = gap || (/^\s/.test(node.textContent ?? '') ? ' ' : '');
      pieces.push(joint, piece);
      length += joint.length + piece.length;
      gap = /\s$/.test(node.textContent ?? '') ? ' ' : '';
    }
    span.end = length;
    if (gap !== '\n') gap = edge;
  };
  walk(root);
  return {
    text: pieces.join(''),
    spans,
    elementAt: (offset) => owners.findLast(({ start }) => start <= offset + 1)?.element,
  };
}

const trigramsOf = (text: string): string[] => {
  const letters = fold(text).replace(/[^\p{L}\p{N}]+/gu, '');
  return Array.from({ length: Math.max(0, letters.length - 2) }, (_, at) => letters.slice(at, at + 3));
};

/** The heading that the page is about: the one that has most in common with its title. */
export function headlineOf(document: Document): Element | undefined {
  const titles = [
    document.querySelector('meta[property="og:title"]')?.getAttribute('content'),
    document.querySelector('title')?.textContent,
  ];
  const title = new Set(trigramsOf(titles.join(' ').slice(0, 600)));
  const hasOwn = [...document.querySelectorAll('article h1, main h1')].some(({ textContent }) => textContent?.trim());
  let best: { element: Element; score: number } | undefined;
  const headings = document.querySelectorAll('h1, h2, h3, [class*=title], [class*=headline], [itemprop~=headline]');
  for (const element of [...headings].slice(0, MOST_HEADINGS)) {
    const text = element.textContent?.trim() ?? '';
    if (!text || text.length > 300 || element.closest('nav, aside, footer, [class*=readcrumb]')) continue;
    const own = trigramsOf(text);
    const shared = own.filter((trigram) => title.has(trigram)).length;
    const logo = /logo|site-?(title|name)|brand|blog-?title/i.test(`${element.className} ${element.id}`);
    const home = /^(https?:\/\/[^/]+)?\/?$/.test(element.querySelector('a')?.getAttribute('href') ?? '#');
    const rank = { h1: 12, h2: 3 }[element.localName] ?? 0;
    const fit = (shared >= own.length * 0.7 ? shared : 0) + rank;
    // A heading in the site's own header is its name, unless the page has no other.
    const siteName = hasOwn && element.closest('header') !== null && !element.closest('article, main');
    const score = logo || home || siteName ? 0 : fit;
    if (score > (best?.score ?? 2)) best = { element, score };
  }
  return best?.element;
}

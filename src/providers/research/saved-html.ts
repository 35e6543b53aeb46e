import { Parser } from 'htmlparser2';

const UNSEEN = /^(script|style|template|noscript|svg|title|nav|pre)$/;
const BLOCKS = /^(p|div|br|ul|ol|table|h[1-6]|blockquote|section|article|header|footer|dt|dd)$/;

/** An HTML report with as much Markdown as finding its citations needs: links, headings, lists, rows and footnotes. */
export function htmlToMarkdown(html: string): string {
  let text = '';
  // Kept apart, since slicing a text that is still growing copies all of it.
  let tail = '';
  const write = (piece: string): void => {
    text += piece;
    tail = (tail + piece).slice(-8);
  };
  let unseen = 0;
  let href = '';
  /** For each open list, the number of its last item; NaN if it has bullets. */
  const lists: number[] = [];
  const nextItem = (): string => {
    const number = (lists.pop() ?? Number.NaN) + 1;
    lists.push(number);
    return Number.isNaN(number) ? '\n- ' : `\n${number}. `;
  };
  new Parser({
    onopentag(tag, attributes) {
      if (UNSEEN.test(tag)) unseen++;
      if (unseen > 0) return;
      if (BLOCKS.test(tag) && !/\n(-|\d+\.) $/.test(tail)) write('\n\n');
      if (/^h\d$/.test(tag)) write(`${'#'.repeat(Number(tag[1]))} `);
      if (tag === 'ol' || tag === 'ul') lists.push(tag === 'ol' ? Number(attributes.start ?? 1) - 1 : Number.NaN);
      if (tag === 'li') write(nextItem());
      if (tag === 'tr') write('\n| ');
      if (tag === 'sup') write('<sup>');
      if (tag === 'a' && attributes.href && /^\w+:\/\//.test(attributes.href)) {
        href = attributes.href;
        write('[');
      }
    },
    onclosetag(tag) {
      if (UNSEEN.test(tag)) unseen--;
      if (unseen > 0) return;
      if (tag === 'a' && href) {
        write(`](<${href}>)`);
        href = '';
      }
      if (tag === 'ol' || tag === 'ul') lists.pop();
      if (tag === 'td' || tag === 'th') write(' | ');
      if (tag === 'sup') write('</sup>');
      if (BLOCKS.test(tag)) write('\n\n');
    },
    ontext(piece) {
      if (unseen === 0) write(piece.replace(/\s+/g, ' '));
    },
  }).end(html);
  return text.replace(/\n\s*\n\s*/g, '\n\n').trim();
}

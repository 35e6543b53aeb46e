import { Parser } from 'htmlparser2';

const UNSEEN = /^(script|style|template|noscript|svg|title|nav|pre)$/;
const BLOCKS = /^(p|div|br|ul|ol|table|h[1-6]|blockquote|section|article|header|footer|dt|dd)$/;

/** An HTML report with as much Markdown as finding its citations needs: links, headings, lists, rows and footnotes. */
export function htmlToMarkdown(html: string): string {
  let text = '';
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
      if (BLOCKS.test(tag) && !/\n(-|\d+\.) $/.test(text.slice(-8))) text += '\n\n';
      if (/^h\d$/.test(tag)) text += `${'#'.repeat(Number(tag[1]))} `;
      if (tag === 'ol' || tag === 'ul') lists.push(tag === 'ol' ? Number(attributes.start ?? 1) - 1 : Number.NaN);
      if (tag === 'li') text += nextItem();
      if (tag === 'tr') text += '\n| ';
      if (tag === 'sup') text += '<sup>';
      if (tag === 'a' && /^\w+:\/\//.test(attributes.href ?? '')) [href, text] = [attributes.href ?? '', `${text}[`];
    },
    onclosetag(tag) {
      if (UNSEEN.test(tag)) unseen--;
      if (unseen > 0) return;
      if (tag === 'a' && href) [href, text] = ['', `${text}](<${href}>)`];
      if (tag === 'ol' || tag === 'ul') lists.pop();
      if (tag === 'td' || tag === 'th') text += ' | ';
      if (tag === 'sup') text += '</sup>';
      if (BLOCKS.test(tag)) text += '\n\n';
    },
    ontext(piece) {
      if (unseen === 0) text += piece.replace(/\s+/g, ' ');
    },
  }).end(html);
  return text.replace(/\n\s*\n\s*/g, '\n\n').trim();
}

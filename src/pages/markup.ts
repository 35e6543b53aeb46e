import { Parser } from 'htmlparser2';

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'svg', 'title']);
const BLOCKS =
  /^(p|div|br|hr|li|ul|ol|dl|dt|dd|tr|table|h[1-6]|pre|blockquote|section|article|header|footer|main|nav|aside|figure)$/;

/** All the visible text of an HTML document or fragment, with a blank line between blocks. */
export function htmlToText(html: string): { title: string; text: string } {
  let title = '';
  let text = '';
  const unseen: string[] = [];
  const separate = (tag: string): void => {
    if (BLOCKS.test(tag)) text += '\n\n';
    else if (tag === 'td' || tag === 'th') text += ' ';
  };
  new Parser({
    onopentagname: (tag) => (UNSEEN.has(tag) ? unseen.push(tag) : separate(tag)),
    onclosetag: (tag) => (UNSEEN.has(tag) ? unseen.pop() : separate(tag)),
    ontext(piece) {
      if (unseen.length === 0) text += piece.replace(/\s+/g, ' ');
      else if (unseen[0] === 'title') title += piece;
    },
  }).end(html);
  const blocks = text.split('\n\n').map((block) => block.replace(/ +/g, ' ').trim());
  return { title: title.replace(/\s+/g, ' ').trim(), text: blocks.filter(Boolean).join('\n\n') };
}

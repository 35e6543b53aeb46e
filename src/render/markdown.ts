import { type Block, cellText, type Section } from './document.js';
import { printable } from './text.js';

/** Retrieved text stays text: no markup, link, image or table break. */
function plain(text: string): string {
  return printable(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])|^[#+-](?= )|^#/gi, '\\$&')
    .replace(/[&<>]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? sign);
}

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

function blockToMarkdown(block: Block): string {
  switch (block.kind) {
    case 'text':
      return plain(block.text);
    case 'command':
      return `    ${printable(block.text).replace(/\s/g, ' ')}`;
    case 'list':
      return block.items.map((item) => `- ${plain(item)}`).join('\n');
    case 'links':
      return block.items.map(({ text, url }) => `- [${plain(text)}](${url})`).join('\n');
    case 'facts':
      return block.rows.map(([name, value]) => `- **${plain(name)}**: ${plain(value)}`).join('\n');
    case 'table':
      return [
        block.columns.map(plain),
        block.columns.map(() => '---'),
        ...block.rows.map((cells) => cells.map((cell) => plain(cellText(cell)))),
      ]
        .map(row)
        .join('\n');
  }
}

export function sectionsToMarkdown(heading: string, sections: Section[]): string {
  const parts = sections.flatMap(({ title, blocks }) => [`## ${plain(title)}`, ...blocks.map(blockToMarkdown)]);
  return `${[`# ${plain(heading)}`, ...parts].join('\n\n')}\n`;
}

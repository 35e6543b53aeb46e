import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

const MARKS: [hex: string, charset: string][] = [
  ['efbbbf', 'utf-8'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

/** The name that browsers give a label: they read "latin1" as windows-1252, and "gb2312" as GBK. */
function charsetNamed(label: string | undefined): string | undefined {
  if (label === undefined) return undefined;
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return iconv.encodingExists(label) ? label : undefined;
  }
}

function isMostlyUtf8(body: Buffer): boolean {
  const text = body.toString('utf8', 0, 500_000);
  return (text.match(/\ufffd/g)?.length ?? 0) * 4 <= (text.match(/[\u0080-\ufffc]/g)?.length ?? 0);
}

/** A page's bytes as text: by its byte-order mark, else its header, else its own declaration. */
export function decodePage(body: Buffer, contentType: string): string {
  const marked = MARKS.find(([hex]) => body.toString('hex', 0, 3).startsWith(hex))?.[1];
  const header = charsetNamed(contentType.match(/charset\s*=\s*["']?([\w:.-]+)/i)?.[1]);
  const own = body
    .toString('latin1', 0, 65_536)
    .match(/<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,100}?encoding)\s*=\s*["']?([\w:.-]+)/i)?.[1];
  const declared = [header, charsetNamed(own?.replace(/^utf-?16.*/i, 'utf-8'))];
  const legacy = declared.find((charset) => charset !== undefined && charset !== 'utf-8');
  // Labels are often wrong, and text in an older charset is almost never valid UTF-8 by chance.
  const utf8 = !/^(utf-16|iso-2022)/.test(legacy ?? '') && (isUtf8(body) || (!legacy && isMostlyUtf8(body)));
  const charset = marked ?? (utf8 ? 'utf-8' : (legacy ?? 'windows-1252'));
  return iconv.encodingExists(charset) ? iconv.decode(body, charset) : new TextDecoder(charset).decode(body);
}

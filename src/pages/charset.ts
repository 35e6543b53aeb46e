import { isAscii, isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

/** A page's bytes as text, as a browser reads them. Labels are often wrong, and no other text is UTF-8 by chance. */
export function decodePage(body: Buffer, contentType: string): string {
  const transportLayerEncodingLabel = contentType.match(/charset\s*=\s*["']?([\w:.-]+)/i)?.[1];
  const isSurelyUtf8 = isUtf8(body) && !isAscii(body);
  return legacyHookDecode(body, isSurelyUtf8 ? 'utf-8' : sniffEncoding(body, { transportLayerEncodingLabel }));
}

import { lineEnd } from './reading.js';

/** The index after the string that opens at `open`, or -1 if its line ends first. */
function stringEnd(text: string, open: number): number {
  for (let at = open + 1; at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '"') return at + 1;
  }
  return -1;
}

/** Where the object, list or string at `start` ends. It gives up early on a broken one, so bad rows cost little. */
export function valueEnd(text: string, start: number): number | 'broken' | 'more' {
  const open: string[] = [];
  let before = ':';
  for (let at = start; at < text.length; at++) {
    const letter = text.charAt(at);
    if (letter <= ' ') continue;
    if (letter === '/' && text[at + 1] === '/') {
      at = lineEnd(text, at);
      continue;
    }
    if (letter === '"') {
      const end = stringEnd(text, at);
      if (end < 0) return text.includes('\n', at) ? 'broken' : 'more';
      at = end - 1;
    } else if (letter === '{' || letter === '[') {
      if (before !== ':' && (open.at(-1) !== '[' || !',['.includes(before))) return 'broken';
      if (open.push(letter) > 200) return 'broken';
    } else if (letter === '}' || letter === ']') open.pop();
    if (open.length === 0) return at + 1;
    before = letter;
  }
  return 'more';
}

const FRAGILE_NUMBER = /[:,[]\s*-?(\d{16}|\d+\.\d+0\s*[,\]}])/;
const TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)(\s*:)?|\/\/.*|,(?=\s*[\]}])|\bNaN\b|-?\bInfinity\b|-?\d[\d.eE+-]*/g;

/** Drops comments and last commas, reads NaN as null, and keeps the digits of a long id or of an answer such as 3.10. */
function mend(source: string): string {
  let key = '';
  return source.replace(TOKEN, (token: string, text?: string, colon?: string) => {
    if (text) {
      if (colon) key = text;
      return token.replaceAll('\t', '\\t');
    }
    if (token === 'NaN') return 'null';
    if (token.endsWith('Infinity')) return `"${token}"`;
    if (!/^[-\d]/.test(token)) return '';
    const isLong = /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
    return isLong || (/answer|truth|expected|gold|id"/i.test(key) && /\.\d+0$/.test(token)) ? `"${token}"` : token;
  });
}

/** @throws SyntaxError */
export function parseValue(source: string): unknown {
  try {
    return JSON.parse(FRAGILE_NUMBER.test(source) ? mend(source) : source);
  } catch {
    return JSON.parse(mend(source));
  }
}

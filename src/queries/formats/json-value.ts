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

const FRAGILE_NUMBER = /[:,[]\s*-?(\d{16}|\d+\.\d+0\s*[,\]}]|NaN|Infinity)/;
const TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)(\s*:)?|\bNaN\b|-?\bInfinity\b|-?\d[\d.eE+-]*/g;

/**
 * Keeps the digits of a long id, or of an answer such as 3.10, and reads the NaN and Infinity that Python writes.
 * @throws SyntaxError
 */
export function parseValue(source: string): unknown {
  if (!FRAGILE_NUMBER.test(source)) return JSON.parse(source);
  let key = '';
  const spelled = (token: string, text?: string, colon?: string): string => {
    if (text && colon) key = text;
    if (text || token === 'NaN') return text ? token : 'null';
    const isLong = /^-?(\d+|Infinity)$/.test(token) && !Number.isSafeInteger(Number(token));
    return isLong || (/answer|truth|expected|gold|id"/i.test(key) && /\.\d+0$/.test(token)) ? `"${token}"` : token;
  };
  return JSON.parse(source.replace(TOKEN, spelled));
}

import { valueEnd } from './formats/json-value.js';

/** A quote that never closes takes the rest of the text, so that no later quote is tried again. */
const TOKEN =
  /'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|['"].*|\b(?:True|False|None|nan)\b|,(?=\s*[\]}])/gs;
const WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null', nan: 'null', ',': '' };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', "'": "'", '"': '"', '\\': '\\' };

const unescaped = (text: string): string =>
  text.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|.)/gs, (whole, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
  );

function fromPython(text: string): string {
  const tokens = text.replace(TOKEN, (token, single?: string, double?: string) => {
    const inside = single ?? double;
    return inside === undefined ? (WORDS[token] ?? token) : `${JSON.stringify(unescaped(inside))}\0`;
  });
  // NumPy prints a list with no commas.
  return tokens.replace(/\0\s+(?=")/g, ',').replaceAll('\0', '');
}

/** The list or object that a text spells out in JSON or Python. Any other value is returned as it is. */
export function literal(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\[.*\]$|^\{.*\}$/s.test(value)) return value;
  for (const spell of [String, fromPython, (text: string) => text.replace(/[“”]/g, '"')]) {
    try {
      const json = spell(value);
      if (valueEnd(json, 0) === json.length) return JSON.parse(json);
    } catch {
      // The next spelling may fit.
    }
  }
  return value;
}

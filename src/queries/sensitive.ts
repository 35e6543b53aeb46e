import type { Query } from '../core/query.js';
import type { Warning } from '../core/run.js';
import { count } from '../core/words.js';

const PHONES = [
  /(?<![\w+])\+\d{1,3}(?:[ .()-]{0,2}\d){7,12}(?!\d)/,
  /(?<![\w.-])(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}(?![\w-])/,
  /(?<![\w./-])0[1-9](?:[ .-]?\d){8,9}(?![\w/-])/,
  /(?=\d{9})(?<=\b(?:phone|call|tel|mobile|cell|whatsapp|fax)\b\D{0,15})\d{9,12}\b/i,
];
const KEYS = [
  /\b(?:sk|pk|rk|tvly|pplx|fc|gsk|hf|gh[pousr]|github_pat|glpat|xox[a-z]|npm)[-_](?=[\w-]{0,200}[\dA-Z])[\w-]{16}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b|\bAIza[\w-]{30}|\beyJ[\w-]{8,500}\.[\w-]{8}|-----BEGIN [A-Z ]*PRIVATE KEY/,
  /(?:api[ _-]?key|token|secret|password|passwd)["']? ?[:=] ?["']?[^\s"']{8}|\bbearer (?=\S{0,200}\d)\S{16}/i,
  /(?<![\w/])(?=[a-zA-Z]{0,99}\d)(?=[a-z\d]{0,99}[A-Z])(?=[A-Z\d]{0,99}[a-z])[a-zA-Z\d]{32}/,
  /:\/\/[^\s:/@]{1,64}:[^\s/@]{1,128}@/,
];
const KINDS: [code: string, what: string, patterns: RegExp[]][] = [
  ['holds_email', 'an e-mail address', [/[\p{L}\d]@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63})*\.\p{L}{2}/u]],
  ['holds_phone', 'a phone number', PHONES],
  ['holds_key', 'a key or a password', KEYS],
];

const kindsIn = (text: string): typeof KINDS => KINDS.filter(([, , patterns]) => patterns.some((it) => it.test(text)));

export const isSensitive = (text: string): boolean => kindsIn(text).length > 0;

/** Puts [email], [phone] or [key] in the place of each. A pattern may find only the middle, so whole words go. */
export function masked(text: string): string {
  let rest = text.replace(/-----BEGIN [A-Z ]*PRIVATE KEY.*/s, '[key]');
  for (const [code, , patterns] of KINDS.toReversed()) {
    const edge = code === 'holds_key' ? /\s/ : code === 'holds_email' ? /[^\p{sc=Latin}\p{sc=Cyrl}\d._%+'-]/u : /./s;
    for (const pattern of patterns) {
      for (let found = pattern.exec(rest); found; found = pattern.exec(rest)) {
        let [start, end] = [found.index, found.index + found[0].length];
        while (start > 0 && !edge.test(rest.charAt(start - 1))) start--;
        while (end < rest.length && !edge.test(rest.charAt(end))) end++;
        rest = `${rest.slice(0, start)}[${code.replace('holds_', '')}]${rest.slice(end)}`;
      }
    }
  }
  return rest;
}

/** Names the queries that should perhaps not reach a vendor. Only their ids are shown, to keep the text out of logs. */
export function sensitiveQueries(queries: Query[], listed = 20): Warning[] {
  const found = queries.flatMap(({ id, query }) => kindsIn(query).map(([code]) => ({ id, code })));
  return KINDS.flatMap(([code, what]) => {
    const ids = found.filter((it) => it.code === code).map(({ id }) => id);
    const more = ids.length > listed ? ` and ${ids.length - listed} more` : '';
    const message = `${count(ids.length, 'query seems', 'queries seem')} to hold ${what}: ${ids.slice(0, listed).join(', ')}${more}. Queries are sent to the vendors, so edit or remove what is private.`;
    return ids.length > 0 ? { code, message } : [];
  });
}

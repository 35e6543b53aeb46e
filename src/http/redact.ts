import type { Attempt, SentRequest } from '../core/exchange.js';
import { mapStrings } from '../core/json.js';

/** Shorter values would also match ordinary words in the results. */
const SECRET_LENGTH = 8;
const MASK = '[redacted]';

/** Whether a header or parameter of this name carries a credential. */
export function isCredentialName(name: string): boolean {
  if (/(sort|partition|index|group|order|primary|cache|lang|language|field|project|space|filter)[-_]key$/i.test(name))
    return false;
  return /(^|[-_])(authorization|auth|cookie|key|token|secret|password|signature)$|api-?_?key$|(access|auth)token$/i.test(
    name,
  );
}

/** A pattern for one character of a secret: as itself, or escaped for a URL, JSON (also nested) or HTML. */
function spellingsOf(character: string): string {
  if (/[A-Za-z0-9]/.test(character)) return character;
  const bytes = [...Buffer.from(character)].map((byte) => byte.toString(16).padStart(2, '0'));
  const code = character.charCodeAt(0);
  const anyCase = (hex: string): string => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const spellings = [
    `\\\\{0,3}${bytes.map((byte) => `\\x${byte}`).join('')}`,
    bytes.map((byte) => `%(?:25)?${anyCase(byte)}`).join(''),
    `\\\\{1,2}u${anyCase(code.toString(16).padStart(4, '0'))}`,
    `&#(?:0*${code}|[xX]0*${anyCase(code.toString(16))});`,
    ...({ '\n': ['n'], '\r': ['r'], '\t': ['t'] }[character] ?? []).map((letter) => `\\\\{1,2}${letter}`),
    ...({ ' ': ['\\+'], '&': ['&amp;'], '"': ['&quot;'], '<': ['&lt;'], '>': ['&gt;'] }[character] ?? []),
  ];
  return `(?:${spellings.join('|')})`;
}

/** Removes secrets by value, wherever they turn up. */
export class Redactor {
  readonly #secrets = new Set<string>();
  #pattern: RegExp | null = null;

  add(secret: string | undefined): void {
    if (secret === undefined || secret.length < SECRET_LENGTH || this.#secrets.has(secret)) return;
    const bytes = Buffer.from(secret);
    this.#secrets.add(secret).add(bytes.toString('base64').replace(/=+$/, ''));
    // Inside a longer Base64 text, such as Basic credentials, it can start at any of three offsets.
    for (const skip of [0, 1, 2])
      this.#secrets.add(bytes.toString('base64', skip, bytes.length - ((bytes.length - skip) % 3)));
    const longestFirst = [...this.#secrets].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(longestFirst.map((value) => [...value].map(spellingsOf).join('')).join('|'), 'g');
  }

  /** Works on bytes, so that a body in any charset stays otherwise as it came. */
  bytes(body: Buffer): Buffer {
    if (!this.#pattern) return body;
    const raw = body.toString('latin1');
    const clean = raw.replace(this.#pattern, MASK);
    return clean === raw ? body : Buffer.from(clean, 'latin1');
  }

  text(text: string): string {
    if (!this.#pattern) return text;
    const raw = Buffer.from(text);
    const clean = this.bytes(raw);
    return clean === raw ? text : clean.toString();
  }

  json(value: unknown): unknown {
    return mapStrings(value, (text) => this.text(text));
  }

  attempt(attempt: Attempt): Attempt {
    const request = this.#request(attempt.request);
    if (attempt.fault)
      return { ...attempt, request, fault: { ...attempt.fault, message: this.text(attempt.fault.message) } };
    const { status, headers, body, redirects } = attempt.reply;
    const reply = { status, headers: this.#headers(headers), body: this.bytes(body) };
    return {
      ...attempt,
      request,
      reply: redirects ? { ...reply, redirects: redirects.map((url) => this.text(url)) } : reply,
    };
  }

  #request({ method, url, headers, body }: SentRequest): SentRequest {
    return {
      method,
      url: this.text(url).replace(/^(\w+:\/\/)[^/?#]*@/, `$1${MASK}@`),
      headers: headers && this.#headers(headers),
      body: body && this.text(body),
    };
  }

  #headers(headers: Record<string, string>): Record<string, string> {
    const clean: Record<string, string> = {};
    for (const [name, value] of Object.entries(headers)) clean[name] = isCredentialName(name) ? MASK : this.text(value);
    return clean;
  }
}

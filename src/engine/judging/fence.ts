import type { Hit } from '../../core/hit.js';

/** An opening angle bracket or a look-alike, unless it plainly compares numbers. */
const OPENER = /[<＜﹤‹〈⟨](?! ?[\d=])/g;

type Fields = Record<string, string | null | undefined>;

const escaped = (text: string): string => text.replace(OPENER, '&lt;');

/**
 * Puts untrusted text, or named fields of it, between tags. No tag can be written inside, so the
 * text can neither close its fence nor open another. Empty fields are left out.
 */
export function fence(tag: string, content: string | Fields): string {
  const inside =
    typeof content === 'string'
      ? escaped(content)
      : Object.entries(content)
          .flatMap(([name, text]) => (text ? `<${name}>${escaped(text)}</${name}>` : []))
          .join('\n');
  return `<${tag}>\n${inside}\n</${tag}>`;
}

/** The start of a text, never cut inside a character. */
export function clip(text: string, characters: number): string {
  return text.length <= characters ? text : text.slice(0, characters).replace(/[\ud800-\udbff]$/, '');
}

const TITLE_CHARACTERS = 300;
const URL_CHARACTERS = 2000;

/** What models and the rules read of a hit's words. */
export function readableText({ title, text }: Hit, characters: number): Pick<Hit, 'title' | 'text'> {
  return { title: clip(title, TITLE_CHARACTERS), text: clip(text, characters) };
}

/** A hit as models may read it. Campaign parameters go, since vendors put their own names in them. */
export function readable(hit: Hit, characters: number): Hit {
  const url = hit.url.replace(/(?<=[?&])utm_[^&#]*&?/gi, '').replace(/[?&](?=#|$)/, '');
  return { url: clip(url, URL_CHARACTERS), ...readableText(hit, characters), date: hit.date };
}

export interface HitView {
  /** The `max_hit_characters` setting. */
  characters: number;
  urls?: boolean;
  dates?: boolean;
}

export function fenceHits(hits: readonly Hit[], { characters, urls, dates }: HitView): string {
  const fenced = hits.map((hit) => {
    const { url, title, text, date } = readable(hit, characters);
    return fence('result', { title, url: urls ? url : null, date: dates ? date : null, text });
  });
  return `<results>\n${fenced.join('\n') || 'The search found nothing.'}\n</results>`;
}

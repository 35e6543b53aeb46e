import { readDay } from '../../core/dates/read.js';
import type { Habits } from '../../core/dates/written.js';
import { isObject } from '../../core/json.js';
import { type Clue, wordsOf } from './clue.js';

const PUBLISHED_NAME =
  /publi(sh|cat)|pub ?(date|time)|\bissued?\b|^dc(terms)? (date )?available$|(release|post|posted|display|article|story|citation|online|first|sailthru) ?(date|time)|date ?(posted|released)|\b[pd]?date of pub|^p(date|time)$/;
const CREATED_NAME = /creat(ed|ion|e (at|date|time))|^(\w+ )?date$|^(\w+ )?timestamp$/;
const OTHER_NAME =
  /modif|updat|revis|expir|\blast|\bend\b|\bstart|event|publisher|unpublish|copyright|current|today|server|valid|build|cache|generat|crawl|index|render|deploy|request|birth/;
const MAIN_TYPE = /Article|Posting|Report|Review|Recipe|HowTo|PressRelease/i;
/** The dates of these belong to something that the page shows or speaks of. */
const OTHER_TYPE =
  /^(Comment|Answer|ImageObject|WebSite|Organization|Person|Book|Movie|Product|ItemList|\w*Event|Music\w+|Software\w+)$/;
const SCRIPT_FIELD =
  /\b((?:[a-z]{2,10}_?)?(?:date_?published|publish(?:ed)?_?(?:at|on|date|time)|pub(?:lication)?_?(?:date|time)))\\?["']?\s?[:=]\s?\\?["']?([^"'\n}]{8,40})/gi;

type Found = [name: string, value: unknown, weight: number];

/** Only what a block of JSON-LD says of the page itself, not of its comments, pictures and links. */
function* linkedData(node: unknown, depth = 0): Generator<Found> {
  if (depth > 6) return;
  if (Array.isArray(node)) for (const item of node) yield* linkedData(item, depth + 1);
  if (!isObject(node)) return;
  const type = String(node['@type']);
  if (OTHER_TYPE.test(type)) return;
  const weight = MAIN_TYPE.test(type) ? 10 : /Page/.test(type) ? 8 : 5;
  const weights = {
    datePublished: weight,
    datePosted: weight,
    dateCreated: weight / 2,
    uploadDate: 4,
    dateModified: 1,
  };
  for (const [name, worth] of Object.entries(weights)) {
    const [value] = [node[name] ?? node[name.toLowerCase()]].flat();
    yield [name, isObject(value) ? value['@value'] : value, worth];
  }
  for (const key of ['@graph', 'mainEntity', 'mainEntityOfPage']) yield* linkedData(node[key], depth + 1);
  // A page of several parts is a list of other pages.
  if (isObject(node.hasPart)) yield* linkedData(node.hasPart, depth + 1);
}

function* inCode(code: string, linked: boolean): Generator<Found> {
  const fields = [...code.matchAll(SCRIPT_FIELD)].filter(([, name = '']) => !OTHER_NAME.test(wordsOf(name)));
  // A script with many dates describes many pages.
  const alone = new Set(fields.map(([, , value]) => value?.slice(0, 10))).size <= 2;
  for (const [index, [, name = '', value = '']] of fields.slice(0, 20).entries())
    yield [
      name,
      value.replaceAll('\\', '').replace(/^(\d{10,13}),.*/, '$1'),
      index > 0 ? 1 : linked ? 8 : alone ? 4 : 2,
    ];
}

function* inScripts(document: Document): Generator<Found> {
  for (const script of document.querySelectorAll('script')) {
    const code = script.textContent ?? '';
    const linked = /ld\+json/i.test(script.getAttribute('type') ?? '');
    try {
      if (linked) {
        yield* linkedData(JSON.parse(code.replace(/\s+/g, ' ')));
        continue;
      }
    } catch {
      // Broken JSON-LD is common, and is searched as any other script.
    }
    yield* inCode(code, linked);
  }
}

function* inMetaTags(document: Document): Generator<Found> {
  for (const meta of document.querySelectorAll('meta')) {
    const names = ['property', 'name', 'http-equiv', 'itemprop'].flatMap((key) => meta.getAttribute(key) ?? []);
    const words = names.map((name) => wordsOf(name).trim());
    const item = meta.parentElement?.closest('[itemtype]');
    const scope = item?.getAttribute('itemtype')?.split('/').at(-1) ?? '';
    const value = meta.getAttribute('content') ?? meta.getAttribute('value') ?? meta.getAttribute('datetime') ?? '';
    if (OTHER_TYPE.test(scope) || /^(reviews?|comment)$/.test(item?.getAttribute('itemprop') ?? '')) continue;
    if (value.startsWith('{')) yield* inCode(value, false);
    if (value.length > 60 || meta.closest('aside')) continue;
    const named = (pattern: RegExp): boolean => words.some((name) => pattern.test(name) && !OTHER_NAME.test(name));
    const generated = meta.hasAttribute('http-equiv');
    yield [names[0] ?? '', value, named(PUBLISHED_NAME) ? 9 : named(CREATED_NAME) && !generated ? 5 : 1];
  }
}

/** The dates that a page declares for machines. */
export function declaredClues(document: Document, habits: Habits): Clue[] {
  const cluesOf = (source: Clue['source'], found: Iterable<Found>): Clue[] =>
    [...found].flatMap(([name, value, worth], place) => {
      // Of equal claims the first wins: later ones tend to be of the stories that a page links to.
      const weight = worth > 1 ? worth + 0.1 / (place + 1) : worth;
      const date = typeof value === 'string' || typeof value === 'number' ? readDay(`${value}`, habits) : undefined;
      return date ? { date, source, evidence: `${name} ${value}`, weight } : [];
    });
  return [...cluesOf('structured data', inScripts(document)), ...cluesOf('meta tag', inMetaTags(document))];
}

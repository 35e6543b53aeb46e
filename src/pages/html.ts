import { Readability } from '@mozilla/readability';
import { Parser } from 'htmlparser2';
import { parseHTML } from 'linkedom';
import type { PageContent } from '../core/page.js';
import { type DateContext, publishedOf } from './dates/published.js';
import { htmlToText } from './markup.js';

const CHROME =
  'script, style, template, noscript, svg, nav, aside, footer, dialog, select, button, [role=navigation], [role=banner], [role=contentinfo], [role=dialog]';
/** Readability's time grows much faster than the page does. */
const READABLE = { characters: 500_000, elements: 15_000, depth: 100 };
const BUILDABLE = { elements: 60_000, depth: 1000 };
/** An article that holds less of the page's prose than this has probably lost a part, such as a table or a second column. */
const LEAST_SHARE = 0.6;

function sizeOf(html: string): { elements: number; depth: number } {
  const size = { elements: 0, depth: 0 };
  let depth = 0;
  const parser = new Parser({
    onopentagname() {
      size.elements++;
      size.depth = Math.max(size.depth, ++depth);
      if (size.depth > BUILDABLE.depth) parser.pause();
    },
    onclosetag: () => depth--,
  });
  parser.end(html);
  return size;
}

/** linkedom, unlike a browser, adds no missing elements and keeps the case of attribute names. */
function documentOf(html: string): Document {
  const inner = html.replace(/<\/?(?:html|head|body)(?:\s[^<>]*)?>|<!doctype[^<>]*>/gi, '');
  const lang = html.match(/<html\s[^<>]{0,500}?\blang=["']?([\w-]+)/i)?.[1] ?? '';
  const { document } = parseHTML(`<html lang="${lang}"><head></head><body>${inner}</body></html>`);
  document.body.id = html.match(/<body\s[^<>]{0,500}?\bid=["']?([\w-]+)/i)?.[1] ?? '';
  for (const element of document.querySelectorAll('*')) {
    for (const name of element.getAttributeNames()) {
      if (/[A-Z]/.test(name)) element.setAttribute(name.toLowerCase(), element.getAttribute(name) ?? '');
    }
  }
  return document;
}

const lengthOf = (node: Node): number => node.textContent?.replace(/\s+/g, ' ').length ?? 0;

function mainText(document: Document, readable: boolean): string {
  for (const element of document.querySelectorAll(`${CHROME}, title`)) element.remove();
  const { text } = htmlToText(document.body.innerHTML);
  if (!readable) return text;
  const prose = text.length - [...document.querySelectorAll('a')].reduce((total, link) => total + lengthOf(link), 0);
  const article = htmlToText(new Readability(document).parse()?.content ?? '').text;
  return article.length > 0 && article.length >= prose * LEAST_SHARE ? article : text;
}

/** A page's title, main text and date. */
export function readHtml(html: string, context: DateContext): PageContent {
  const { elements, depth } = sizeOf(html);
  // Without its tags' nesting, an absurdly deep page is read in time proportional to its length.
  const whole = htmlToText(depth > BUILDABLE.depth ? html.replace(/<\/?(?!script|style|title)\w[^<>]*>/gi, ' ') : html);
  if (depth > BUILDABLE.depth) return { ...whole, published: null };
  if (elements > BUILDABLE.elements)
    return { ...whole, published: publishedOf(documentOf(html.slice(0, 300_000)), context) };
  const document = documentOf(html);
  const title =
    document.querySelector('title:not(svg title)')?.textContent ||
    document.querySelector('meta[property="og:title"]')?.getAttribute('content') ||
    document.querySelector('h1')?.textContent;
  const published = publishedOf(document, context);
  const text = mainText(
    document,
    whole.text.length <= READABLE.characters && elements <= READABLE.elements && depth <= READABLE.depth,
  );
  return { title: title?.replace(/\s+/g, ' ').trim() ?? '', text: text || whole.text, published };
}

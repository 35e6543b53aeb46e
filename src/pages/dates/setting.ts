import { wordsOf } from './clue.js';

const ELSEWHERE =
  /\b(comments?|commentlist|kommentare?|repl(y|ies)|side ?bar|related|recent|latest|popular|trending|recommend\w*|similar|more|teasers?|ticker|carousel|slider|menu|nav\w*|archives?|events?|tweet|twitter|references?|footnotes?|caption|prev\w*|next|rss|widget)\b/;
const BANNER =
  /\b(today|current|clock|now|top ?bar|masthead|weather|(site|main|top) header|header top|(header|top) date|date (header|top) bar)\b/;
/** Page builders call everything a widget, and WordPress lists a post's tags among its classes. */
const NOISE =
  /(?<!\S)\S*(elementor|category-|tag-|has-|with-|no-|content-sidebar|sidebar-content|comments-(date|link|count))\S*/gi;
/** An article's own byline, even where it is set in the margin. */
const OWN_MARGIN = /\b(meta\w*|byline|info|details)\b/;

const LONGEST_TEASER = 1500;

/** What the markup around a date says of it. */
export interface Setting {
  /** The names of the date's own element and of the nearest around it, innermost first. */
  names: string[];
  inArticle: boolean;
  /** It stands among comments, links to other pages and the like. */
  elsewhere: boolean;
  /** It stands in the site's own head or foot, or where a site shows the day of the visit. */
  frame: 'banner' | 'head' | 'foot' | undefined;
}

function nameOf(element: Element): string {
  const names = ['class', 'id', 'itemprop', 'property', 'role', 'data-testid'].map(
    (key) => element.getAttribute(key) ?? '',
  );
  return wordsOf(`${names.join(' ').replace(NOISE, '')}${element.hasAttribute('pubdate') ? ' pubdate' : ''}`);
}

/** A teaser's heading leads to the story itself. */
function linksFromHeading(article: Element): boolean {
  const link = article.querySelector('h2, h3, h4')?.querySelector('a');
  return /^[^#]/.test(link?.getAttribute('href') ?? '') && (article.textContent?.length ?? 0) < LONGEST_TEASER;
}

/** What also holds the headline is the page's layout, and says nothing against a date. */
export function settingOf(element: Element, aroundHeadline: ReadonlySet<Element>): Setting {
  const setting: Setting = { names: [], inArticle: false, elsewhere: false, frame: undefined };
  for (let at: Element | null = element; at && at.localName !== 'body'; at = at.parentElement) {
    const [tag, name] = [at.localName, nameOf(at)];
    const shared = aroundHeadline.has(at);
    if (setting.names.length < 4) setting.names.push(shared ? '' : name);
    if (tag === 'article' || tag === 'main' || /\b(h?entry|post|article|story)\b/.test(name))
      setting.inArticle ||= shared || aroundHeadline.size === 0 || tag === 'main';
    if (shared) continue;
    const aside = tag === 'aside' && !(OWN_MARGIN.test(name) && at.closest('article'));
    const calendar = /\bcalendar\b/.test(name) && !at.closest('article');
    if (aside || calendar || /^(nav|blockquote|figcaption)$/.test(tag) || ELSEWHERE.test(name))
      setting.elsewhere = true;
    if (tag === 'article' && aroundHeadline.size > 0 && linksFromHeading(at)) setting.elsewhere = true;
    if (BANNER.test(name)) setting.frame = 'banner';
    else if (!/\b(entry|post|article|story|date)\b/.test(name) && !at.closest('article, main')) {
      if (tag === 'header' || /^ ?(header|banner)\b|\b(header|banner) *$/.test(name)) setting.frame ??= 'head';
      if (tag === 'footer' || /\b(footer|contentinfo)\b/.test(name)) setting.frame ??= 'foot';
    }
  }
  return setting;
}

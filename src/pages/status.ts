import { decodeHTMLAttribute } from 'entities';
import type { Reply, TransportFault } from '../core/exchange.js';
import type { Page } from '../core/page.js';
import { fold } from '../core/scripts.js';
import { shorten } from '../core/words.js';
import type { Parsed } from './content.js';
import { FAULT } from './faults.js';

export type Standing = Pick<Page, 'status' | 'reason'>;

/** A page with more text than this is about walls or errors, rather than being one. */
const NOTICE_LENGTH = 1200;
/** 999 is LinkedIn's refusal. */
const BLOCKING = new Set([401, 402, 403, 451, 999]);

const anyOf = (...patterns: string[]): string => `(?:${patterns.map(fold).join('|')})`;

const WALL_TITLE = new RegExp(
  `^${anyOf('just a moment', 'attention required', 'access denied', 'access to this page has been denied', 'pardon our interruption', 'are you a (ro)?bot', 'robot check', 'security check', 'human verification', 'client challenge', 'ddos-guard', '(403 )?forbidden', 'captcha', '(log|sign) ?in', 'before you continue')}\\s*($|[.…!?|:–-]|to )`,
);
const WALL_TEXT = new RegExp(
  anyOf(
    "(verify|verifying|confirm|prove|make sure) (that )?you('re| are) (a human|human|not a (ro)?bot)",
    'checking (your browser|if the site connection)',
    'enable (javascript and cookies|js and disable)',
    'unusual (traffic|activity) from your',
    '(complete|solve) the (captcha|security check)',
    'incapsula incident',
    'press (&|and) hold',
    "you (have been|'ve been) blocked",
  ),
);
const WALL_MARKUP = /_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|_Incapsula_Resource/;
const MISSING = anyOf(
  "(page|article|content|file|document|post|story|url|product)( that)?( you('re| are| were)? (looking for|requested))? (was |is |has been |could |can)?(not (be )?found|n't be found|'t be found|does(n't| not) exist|no longer (exists|available)|not available|unavailable|removed)",
  "(can't|cannot|couldn't|could not) find (the|that|this) page",
  "(can't|cannot|couldn't|could not) find what you('re| are| were) looking for",
  'domain( name)? (is|may be) (for sale|parked)',
  'nothing (was )?found',
  '(seite )?(wurde )?nicht gefunden',
  'page (introuvable|non trouvée)',
  'página (no|não) encontrada',
  'pagina (non trovata|niet gevonden)',
  'страница не найдена',
  'nie znaleziono strony',
  'sayfa bulunamadı',
  'ページが見つかりません',
  '页面(不存在|未找到)',
  '페이지를 찾을 수 없습니다',
  'الصفحة غير موجودة',
);
const SAYS_MISSING = new RegExp(MISSING);
const IS_MISSING = new RegExp(
  `^((oops|sorry|error|erreur|fehler|http|404)[ ,.!:]*)*(404|404 error|not found|(this |that |the )?${MISSING})[ .!]*(\\(?404\\)?)?$`,
);
const ERROR_PAGE = /\/(404|(page[-_]?)?not[-_]?found|error[-_]?404)(\.\w+|\/)?$/i;
const FORWARD =
  /<meta(?=[^<>]{0,2500}?http-equiv\s*=\s*["']?refresh)\s[^<>]{0,200}?content\s*=\s*["']?\s*\d{1,2}(?:\.\d+)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^"'<>\s]{1,2000})/i;
const HOME = /^\/([a-z]{2}([-_][a-z]{2})?(\/|$))?((index|default|home)(\.\w+)?\/?)?$/i;

const plain = (text: string): string => fold(text).replaceAll('’', "'");

export function faultStanding({ code, message }: TransportFault): Standing {
  return {
    status: code === FAULT.noSuchName ? 'dead' : code === FAULT.robots ? 'blocked' : 'unknown',
    reason: message,
  };
}

/** Whether a reply is a challenge to prove that we are human, as far as its markup tells. */
export function isChallenge({ headers, body }: Reply): boolean {
  if (headers['cf-mitigated'] === 'challenge' || headers['x-amzn-waf-action']) return true;
  return WALL_MARKUP.test(body.toString('latin1', 0, 100_000));
}

function landsOnHome(url: string, finalUrl: string): boolean {
  if (!URL.canParse(url) || !URL.canParse(finalUrl)) return false;
  const [from, to] = [new URL(url), new URL(finalUrl)];
  const namesPage = /[?&](p|id|page_id|\w+id)=/i.test(to.search) || /^#[!/]./.test(to.hash);
  return !HOME.test(from.pathname) && HOME.test(to.pathname) && !namesPage;
}

/** Where a page with no text of its own sends a browser, by a meta refresh. */
export function forwardOf(url: string, { status, redirects, body }: Reply, text: string): string | undefined {
  if (status >= 300 || text.length >= 200) return undefined;
  const last = redirects?.at(-1) ?? url;
  const markup = body.toString('utf8', 0, 10_000).replace(/<!--.*?(-->|$)/gs, '');
  const next = decodeHTMLAttribute(FORWARD.exec(markup)?.[1] ?? '');
  return next !== '' && URL.canParse(next, last) ? new URL(next, last).href : undefined;
}

/** What a reply says about the page that was asked for. */
export function replyStanding(url: string, reply: Reply, { title, text, unread }: Parsed): Standing {
  const { status } = reply;
  const http = `HTTP ${status}.`;
  if (status === 404 || status === 410) return { status: 'dead', reason: http };
  if (BLOCKING.has(status)) return { status: 'blocked', reason: http };
  const short = text.length <= NOTICE_LENGTH;
  const notice = short ? plain(text) : '';
  if (short && (WALL_TITLE.test(plain(title)) || WALL_TEXT.test(notice) || (text.length < 300 && isChallenge(reply))))
    return { status: 'blocked', reason: 'A bot wall or a sign-in page stands before it.' };
  if (status >= 300) return { status: 'unknown', reason: http };
  const destination = forwardOf(url, reply, text) ?? reply.redirects?.at(-1) ?? url;
  if (landsOnHome(url, destination)) return { status: 'suspect', reason: 'The link leads to the home page.' };
  const isErrorPage = (address: string): boolean => ERROR_PAGE.test(address.split(/[?#]/, 1)[0] ?? '');
  if (isErrorPage(destination) && !isErrorPage(url))
    return { status: 'suspect', reason: "The link leads to the site's error page." };
  const [heading = ''] = text.split('\n', 1);
  const headings = [...title.split(/ [|–—·:-] |: /), heading].map((part) => plain(part.slice(0, 200)).trim());
  if (
    (text.length <= 4 * NOTICE_LENGTH && headings.some((it) => IS_MISSING.test(it))) ||
    (/^(404\W+)?page not found$/.test(headings[0] ?? '') && text.length <= 20 * NOTICE_LENGTH) ||
    (text.length < 400 && SAYS_MISSING.test(notice))
  )
    return {
      status: 'suspect',
      reason: `It answers ${status}, but reads as a missing page: "${shorten(title || text, 80)}".`,
    };
  if (reply.body.length === 0) return { status: 'suspect', reason: `It answers ${status} with nothing in it.` };
  return { status: 'live', reason: unread ? `${http} ${unread}` : http };
}

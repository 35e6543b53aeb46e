import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readContent } from '../../src/pages/content.js';
import { describeWithData, sharedData } from '../support/needs.js';
import { fromJsonl } from '../support/project.js';

const NOW = Date.parse('2026-06-15T12:00:00Z');
const PROSE = `<p>${'The harbour office opened a second pier for the island ferries. '.repeat(12)}</p>`;

async function published(html, url) {
  return (await readContent({ body: Buffer.from(html), contentType: 'text/html', url, fetchedAt: NOW })).published;
}
const page = ({ lang = '', head = '', top = '', under = '', end = '' }) =>
  `<html lang="${lang}"><head><title>A second pier opens | Harbour Post</title>${head}</head>
  <body>${top}<div><h1>A second pier opens</h1>${under}${PROSE}${end}</div></body></html>`;
const dateOf = async (parts, url) => (await published(page(parts), url))?.date ?? null;
const linked = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

describe('a date written under the headline', () => {
  it.each([
    ['en', 'March 4th, 2021'],
    ['en', 'Thursday, 4<sup>th</sup> of March 2021'],
    ['en', 'Thu Mar 04 09:15:00 CET 2021'],
    ['en', '04-Mar-21'],
    ['en', '<span>4</span><span>Mar</span><span>2021</span>'],
    ['en-US', '3/4/2021'],
    ['en-GB', '04/03/2021'],
    ['de', 'Ver&ouml;ffentlicht am 4.&nbsp;M&auml;rz 2021'],
    ['en', 'Submitted by ann on Thu, 03/04/2021 - 10:15'],
    ['en', 'Ann Marie Lind / Oslo 4 March 2021'],
    ['ru', '10:15,04.03.2021'],
    ['zh', '2021-03-0410:15:00'],
    ['ja', '2021.03.04 公開 2022.05.09 更新'],
    ['de', 'Donnerstag, 04.03.21, 10:15 Uhr'],
    ['', '4. 3. 2021'],
    ['fr', 'Publié le 4 mars 2021 à 10h15'],
    ['es', 'jueves, 4 de marzo del 2021'],
    ['ca', '4 de març de 2021'],
    ['pl', '4 marca 2021'],
    ['hr', '4. ožujka 2021.'],
    ['fi', '4. maaliskuuta 2021'],
    ['hu', '2021. március 4.'],
    ['lt', '2021 m. kovo 4 d.'],
    ['lv', '2021. gada 4. marts'],
    ['tr', '4 Mart 2021 Perşembe'],
    ['el', '4 Μαρτίου 2021'],
    ['ru', '4 марта 2021 г.'],
    ['uk', '4 березня, 2021'],
    ['ka', '4 მარტი, 2021'],
    ['he', '4 במרץ 2021'],
    ['ar', '٤ مارس ٢٠٢١'],
    ['ar', '4 آذار/مارس 2021'],
    ['ar', '20 رجب 1442'],
    ['fa', '۱۴ اسفند ۱۳۹۹'],
    ['fa', '۱۳۹۹/۱۲/۱۴'],
    ['hi', '4 मार्च 2021'],
    ['bn', '৪ মার্চ ২০২১'],
    ['th', '4 มีนาคม พ.ศ. 2564'],
    ['th', '4 มี.ค. 64'],
    ['vi', 'ngày 4 tháng 3 năm 2021'],
    ['id', 'Kamis, 4 Maret 2021 10:15 WIB'],
    ['zh', '2021年03月04日 10:15'],
    ['zh-TW', '民國110年3月4日'],
    ['ja', '令和３年３月４日'],
    ['ko', '입력 2021.03.04. 오전 10:15'],
    ['am', 'የካቲት 25 2013'],
  ])('is read in "%s": %s', async (lang, text) => {
    expect(await dateOf({ lang, under: `<div>${text}</div>` })).toBe('2021-03-04');
  });

  it("takes a month's name in the page's own language", async () => {
    expect(await dateOf({ lang: 'pl', under: '<div>4 listopada 2021</div>' })).toBe('2021-11-04');
    expect(await dateOf({ lang: 'hr', under: '<div>4. listopada 2021.</div>' })).toBe('2021-10-04');
  });

  it('takes a missing year from the address', async () => {
    expect(await dateOf({ under: '<div class="date">March 4</div>' }, 'https://example.com/2021/03/pier')).toBe(
      '2021-03-04',
    );
  });
});

describe('among several dates', () => {
  it.each([
    ['a later update', { under: '<div>Updated 9 May 2022 · Published 4 March 2021</div>' }],
    [
      'an update marked up',
      {
        under:
          '<time class="updated" datetime="2022-05-09"></time><time class="published" datetime="2021-03-04"></time>',
      },
    ],
    [
      'a modified tag',
      { head: '<meta property="article:modified_time" content="2022-05-09">', under: '<p>4 March 2021</p>' },
    ],
    [
      'a banner',
      { top: '<header><span class="date">Monday, 9 May 2022</span></header>', under: '<p>4 March 2021</p>' },
    ],
    [
      'comments',
      {
        end: '<p>Posted on 4 March 2021</p><ol class="comments"><li><time datetime="2021-03-09">9 March 2021</time></li></ol>',
      },
    ],
    [
      'an event',
      {
        under:
          '<p>OSLO, March 4, 2021 – The harbour office will open a second pier for ferries on 9 May 2021, it said in a statement.</p>',
      },
    ],
    ['a category called Updates', { under: '<p><a href="/c">Updates</a> | March 4, 2021</p>' }],
    ["an old theme's markup", { under: '<span class="date updated">March 4, 2021</span>' }],
    [
      'a verb that comes last',
      { under: '<p>Am 9. Mai 2022 aktualisiert</p>', end: '<p>Am 4. März 2021 veröffentlicht</p>' },
    ],
    [
      'linked stories',
      {
        under: '<meta itemprop="datePublished" content="2021-03-04">',
        end: '<meta itemprop="datePublished" content="2019-01-01">',
      },
    ],
    ['a day heading above', { top: '<h2 class="date-header"><span>Thursday, March 4, 2021</span></h2>' }],
    [
      'linked data on other things',
      {
        head: linked({
          '@graph': [
            { '@type': 'Comment', datePublished: '2020-01-01' },
            { '@type': 'NewsArticle', datePublished: '2021-03-04', dateModified: '2022-05-09' },
          ],
        }),
      },
    ],
    [
      'the day in UTC',
      {
        head: '<meta property="article:published_time" content="2021-03-05T02:00:00Z">',
        under: '<p>March 4, 2021 9:00 pm</p>',
      },
    ],
  ])('the publication date wins over %s', async (_, parts) => {
    expect(await dateOf(parts)).toBe('2021-03-04');
  });

  it.each([
    [
      'a long closing note',
      {
        end: `<p>This entry was posted on Thursday, March 4th, 2021 and is filed under Boats. ${'You can follow any responses through the feed. '.repeat(3)}</p>`,
      },
    ],
    ['a signature', { end: '<p>Ann Meier, 04.03.2021</p>' }],
    [
      'closing initials',
      { end: '<p>Der Hafen hat einen zweiten Anleger eröffnet, teilte das Amt mit. (red, 4.3.2021)</p>' },
    ],
    ['RDFa', { end: '<span property="dc:date dc:created" content="2021-03-04T10:15:00+01:00">2 years ago</span>' }],
    ['a Unix time', { under: '<span class="date" data-time="1614852900">2 years ago</span>' }],
    ['a typed value', { head: linked({ '@type': 'Article', datePublished: { '@value': '2021-03-04' } }) }],
    ['JSON in a meta tag', { head: `<meta name="page" content='{"pub_date":"2021-03-04T10:15:00Z"}'>` }],
    ['its address', {}, 'https://example.com/n1/2021/0304/c1001.html'],
  ])('the date is found in %s', async (_, parts, url) => {
    expect(await dateOf(parts, url)).toBe('2021-03-04');
  });

  it('says where the date was found', async () => {
    const sourceOf = async (parts, url) => (await published(page(parts), url)).source;
    expect(await sourceOf({ head: linked({ '@type': 'Article', datePublished: '2021-03-04' }) })).toBe(
      'structured data',
    );
    expect(await sourceOf({ head: '<META NAME="DC.date.issued" CONTENT="20210304">' })).toBe('meta tag');
    expect(await sourceOf({ end: '<time datetime="2021-03-04T10:00">4 March</time>' })).toBe('time element');
    expect(await sourceOf({}, 'https://example.com/2021/mar/04/pier')).toBe('url');
    expect(await published(page({ under: '<p>4 March 2021</p>' }))).toEqual({
      date: '2021-03-04',
      source: 'text',
      evidence: '4 March 2021',
    });
  });
});

describe('no date is better than a guess', () => {
  it.each([
    ['a copyright year', { end: '<footer>© 2009–2021 Harbour Post</footer>' }],
    ['a "today" line', { top: '<div>Today is Thursday, 4 March 2021</div>' }],
    ['a "today" line under the headline', { lang: 'de', under: '<div>Heute ist der 4. März 2021</div>' }],
    ['a bare banner', { top: '<div>Thursday, March 4, 2021</div>' }],
    ['a banner in the header', { top: '<header><time datetime="2021-03-04">4 March 2021</time></header>' }],
    ['a top bar', { top: '<div id="topbar"><span class="date">04.03.2021</span></div>' }],
    ['a date above the menu', { top: '<div class="datum">04.03.2021</div><ul class="menu"><li>Start</li></ul>' }],
    ['a banner with the weekday last', { lang: 'zh', top: '<div>2021年3月4日 星期四</div>' }],
    ['the day on which it was built', { head: '<meta name="build-date" content="2021-03-04">' }],
    ['a quotation of prices', { under: '<div>As of March 4, 2021 4:00 PM</div>' }],
    ['a birthday', { under: '<p>Date of birth: 4 March 1999</p>' }],
    ['an update named last', { under: '<p><time datetime="2021-03-04">4 March 2021</time> (last updated)</p>' }],
    [
      'teasers',
      {
        under: [4, 3, 2]
          .map((day) => `<article><h2><a href="/${day}">Late</a></h2><time>${day} March 2021</time></article>`)
          .join(''),
      },
    ],
    [
      "a customer's review",
      {
        end: '<div itemprop="review" itemtype="https://schema.org/Review"><meta itemprop="datePublished" content="2021-03-04"></div>',
      },
    ],
    ['the day of the visit', { top: '<div class="date">15 June 2026</div>' }],
    [
      'only a modified date',
      {
        head: '<meta property="article:modified_time" content="2021-03-04">',
        under: '<p>Last updated: 4 March 2021</p>',
      },
    ],
    [
      'a date in the story',
      {
        under:
          '<p>The office was set up on 4 March 2021 by two pilots, who had met on the night ferry to the islands.</p>',
      },
    ],
    ['a short sentence', { under: '<p>We moved here on 4 March 2021.</p>' }],
    ['a founding date', { under: '<table><tr><th>Founded</th><td>March 4, 2001</td></tr></table>' }],
    [
      'other stories',
      { end: '<aside><a href="/x">Ferry late</a><time datetime="2021-03-04">4 March 2021</time></aside>' },
    ],
    ['day and month in doubt', { lang: 'en', under: '<p>03/04/2021</p>' }],
    ['a day to come', { head: '<meta name="date" content="2031-03-04">' }],
    ['a placeholder', { head: linked({ '@type': 'Article', datePublished: '1970-01-01T00:00:00Z' }) }],
    ['no such day', { under: '<p>Published 30 February 2021</p>' }],
    ['a version', { under: '<p>Version 1.2.20</p>' }],
    ["the site's picture", { head: '<meta property="og:image" content="https://example.com/2021/03/04/share.png">' }],
  ])('on a page with %s', async (_, parts) => {
    expect(await dateOf(parts, 'https://example.com/pier')).toBeNull();
  });
});

describeWithData('on real pages', () => {
  it('gets at least 57 of 60 dates right, with no address given', async () => {
    const rows = fromJsonl(readFileSync(sharedData('page-dates', 'dates.jsonl'), 'utf8'));
    const wrong = [];
    for (const { file, date } of rows) {
      const found = await published(readFileSync(sharedData('page-dates', file)));
      if (found?.date !== date) wrong.push(`${file}: ${found?.date}, not ${date}`);
    }
    expect(rows.length - wrong.length, wrong.join('\n')).toBeGreaterThanOrEqual(57);
  });
});

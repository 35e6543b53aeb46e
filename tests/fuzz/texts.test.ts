import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readDate } from '../../src/core/dates/read.js';
import { isUnder, pageKey, sourceRules } from '../../src/core/urls.js';
import { answerFinder } from '../../src/engine/judging/contains.js';
import { readLabel } from '../../src/engine/judging/reply.js';
import { citedHits, withoutAddresses } from '../../src/features/answers/cited.js';
import { rulesVerdict } from '../../src/features/answers/rules/rules.js';
import { readCard, writeCard } from '../../src/features/cards/card/format.js';
import { findClaims } from '../../src/features/research/citations/claims.js';
import { findCitations } from '../../src/features/research/citations/find.js';
import { Redactor } from '../../src/http/redact.js';
import { readContent } from '../../src/pages/content.js';
import { plainText } from '../../src/providers/text.js';
import { parseQrels, parseRun } from '../../src/providers/trec.js';
import { damaged, runs, unlessRefused } from './mutate.js';

const holds = (arbitrary, check, n = 300) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await check(value))),
    runs(n),
  );
const NOW = Date.parse('2030-01-01');
const isDay = (day) => /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day) === true;

const CARD = `QUERY INTENT: Who runs it?
**As of:** 28 February 2025
TEMPORAL INTENT: time-sensitive
## Completeness criteria (any one)
1. Does it name Ada?
2. Does it give the year?
PARTIALNESS CRITERIA: Is it close? Is it dated?
IRRELEVANCE CRITERIA:
- [ ] Is it a namesake?`;

it('reads any card, as text or as an object', async () => {
  const fields = fc.dictionary(fc.constantFrom('intent', 'as_of', 'completeness', 'toString', 'x'), fc.jsonValue());
  await holds(fc.oneof(damaged(CARD, CARD.replaceAll('\n', ' '), 'AS OF: 2025-02-21'), fields), (given) => {
    const card = readCard(given);
    expect(card.asOf === null || isDay(card.asOf), card.asOf).toBe(true);
    for (const question of card.completeness) expect(writeCard(card)).toContain(question);
  });
});

const REPORTS = [
  '# Title\nIt grew by 5% in 2024 [1, 2]. It has [an office](https://a.example/x_(y)) too.[^n]\n\n## Sources\n1. [A](https://a.example/1)\n2. B, doi:10.1000/xyz\n[^n]: <https://b.example>\n',
  '<think>Hm.</think>Sales rose a lot (Lee, 2020).¹ 它增长了。【1†x】\n| a | b |\n|--|--|\n| 1 | www.c.example `[3]` |\nSource: https://d.example/?a=1&amp;b\n\nReferences\nLee (2020). <a href="https://e.example">E</a>',
];

it('ties every citation and claim of any report to a place in its text and a page in its list', async () => {
  await holds(damaged(...REPORTS), (text) => {
    const cited = findCitations({ text });
    const claims = findClaims(cited);
    expect(cited.prose.length).toBe(cited.text.length);
    for (const { start, end } of [...cited.marks, ...claims])
      expect(0 <= start && start < end && end <= cited.text.length).toBe(true);
    for (const page of [...cited.marks.flatMap(({ page }) => page ?? []), ...claims.flatMap(({ pages }) => pages)])
      expect(cited.pages[page]).toBeDefined();
  });
});

it("never reads a label that the judge's reply does not hold", async () => {
  const replies = damaged(
    'So:\n```json\n{"reason": "It says \\"{x}\\".\nNo.", "grade": "INCORRECT", "q": {"C1": true},}\n```',
  );
  await holds(replies, (reply) => {
    const read = readLabel(reply, ['CORRECT', 'INCORRECT']);
    if (read) expect(reply.toUpperCase()).toMatch(new RegExp(`(?<![A-Z])${read.label}`));
  });
});

it("reads a provider's date as a real day of our era, or not at all", async () => {
  const written = ['2025-02-21', '2025-03-04T10:00:00+02:00', 'Tue, 04 Mar 2025 10:00:00 GMT', '3 weeks ago'];
  await holds(fc.oneof(damaged(...written, 'Mar 4, 2025', '1741082400'), fc.double(), fc.jsonValue()), (value) => {
    const date = readDate(value, NOW);
    expect(date === null || isDay(date.slice(0, 10)), date).toBe(true);
  });
});

it("reads a page's date as a real day, or not at all", async () => {
  const page = (head, line) =>
    `<html lang="en"><head>${head}</head><body><article><h1>News</h1><p class="date">${line}</p><p>It grew.</p></article></body></html>`;
  const pages = damaged(
    page('<meta property="article:published_time" content="2025-02-21T10:00:00Z">', ''),
    page('<script type="application/ld+json">{"@type":"Article","datePublished":"2025-02-21"}</script>', ''),
    page('', 'Published 21 February 2025, updated 03/04/2025 <time datetime="1741082400">令和7年2月21日</time>'),
  );
  const check = async ([html, url]) => {
    const { published } = await readContent({ body: Buffer.from(html), contentType: 'text/html', url, fetchedAt: NOW });
    expect(published === null || isDay(published.date), published?.date).toBe(true);
  };
  await holds(fc.tuple(pages, damaged('https://a.example/2025/02/21/news')), check, 100);
});

it('finds a gold answer that stands by itself in any text, and gives any answer a verdict', async () => {
  const golds = damaged('Ada M. Lovelace', '$1.5 million', 'March 4th, 2025', '北京', 'C++');
  await holds(fc.tuple(golds, damaged('It is not twenty-one km [1], but maybe 5 or 6.')), ([gold, answer]) => {
    if (/[\p{L}\p{N}]/u.test(gold)) expect(answerFinder([gold])(`${answer} so ${gold} it is`)).toBe(true);
    expect(rulesVerdict({ answers: [gold] }, answer).reason).toMatch(/^It /);
  });
});

it('finds an address that stands by itself in any answer, and removes it', async () => {
  const hit = { url: 'https://z.example/own', title: '', text: '', date: null };
  await holds(damaged('见（https://a.example/x（甲）/y[1]）, [b](https://b.example/?c[]=1).'), (around) => {
    const answer = `${around} ${hit.url} ${around}`;
    expect(citedHits(answer, [hit])).toEqual([hit]);
    expect(withoutAddresses(answer)).not.toContain(hit.url);
  });
});

it('masks a key wherever it stands, plain or escaped', async () => {
  const keys = damaged('sk-live/0123456789+abcdefghijklmnopqrstuvwxyz').filter(
    (key) => key.length >= 8 && key.isWellFormed(),
  );
  await holds(fc.tuple(keys, fc.string()), ([key, around]) => {
    const redactor = new Redactor();
    redactor.add(key);
    for (const spelled of [key, encodeURIComponent(key), JSON.stringify(key).slice(1, -1)])
      expect(redactor.text(`${around} ${spelled} ${around}`)).not.toContain(spelled);
  });
});

it('reads TREC files as numbers, or refuses them with a reason', async () => {
  await holds(damaged('q1 0 d1 2\nq1 0 d2 0\n', 'query-id\tcorpus-id\tscore\nq1\td 1\t1\n'), async (text) => {
    for (const grades of (await unlessRefused(() => parseQrels('qrels', text)))?.values() ?? [])
      expect([...grades.values()].every(Number.isInteger)).toBe(true);
  });
  await holds(damaged('q1 Q0 d1 1 2.5 run\nq1 Q0 d2 2 1e-3 run\n'), async (text) => {
    for (const ranked of (await unlessRefused(() => parseRun('run', text)))?.values() ?? [])
      expect(new Set(ranked).size).toBe(ranked.length);
  });
});

it('takes any address and any rule for sources', async () => {
  await holds(damaged('https://www.a.example:8080/x%20y/?utm_source=z&b=1#!/c', '*.a.example/x'), (address) => {
    expect(pageKey(address)).toBeTypeOf('string');
    expect(isUnder('https://elsewhere.invalid/x', sourceRules(address)?.[0] ?? 'a.example')).toBe(false);
  });
});

it('never makes an excerpt longer by cleaning it', async () => {
  await holds(damaged('<p class="a">A &amp; <b>B</b></p><script>x</script> \\* `<i>` &#x41;'), (text) => {
    for (const markup of ['html', 'markdown']) expect(plainText(text, markup).length).toBeLessThanOrEqual(text.length);
  });
});

import { describe, expect, it } from 'vitest';
import { readDate } from '../../src/core/dates/read.js';
import { hedges } from '../../src/features/answers/rules/stance.js';
import { readCard } from '../../src/features/cards/card/format.js';
import { findClaims } from '../../src/features/research/citations/claims.js';
import { findCitations } from '../../src/features/research/citations/find.js';
import { Redactor } from '../../src/http/redact.js';
import { readContent } from '../../src/pages/content.js';
import { addressClues } from '../../src/pages/dates/address.js';
import { rebase } from '../../src/providers/address.js';
import { hitsInText } from '../../src/providers/mcp/listing.js';
import { savedReports } from '../../src/providers/research/saved.js';
import { readReportFile } from '../../src/providers/research/saved-file.js';
import { htmlToMarkdown } from '../../src/providers/research/saved-html.js';
import { parseRun } from '../../src/providers/trec.js';
import { readUrls } from '../../src/queries/cells.js';
import { showNumber } from '../../src/queries/formats/number-format.js';
import { fileWith, problemsOf, rowsOf } from '../queries/support.js';

// Work that grows with the square of these lengths would not end within any test's time.
const long = (piece) => piece.repeat(1_000_000 / piece.length);

describe('a query file is read in one pass', () => {
  it('with a first line that is indented far', async () => {
    expect(await rowsOf(`${' '.repeat(50_000)}Who runs it?\nWhere is it?\n`)).toHaveLength(2);
  });

  it('with a wide gap in a cell', async () => {
    const row = { query: 'Who?', notes: `${long(' ')}x`, expires: `4${long(' ')}March 2031` };
    expect(await rowsOf(JSON.stringify(row))).toMatchObject([{ notes: 'x', expires: '2031-03-04' }]);
  });

  it('with a JSON text that never closes', async () => {
    const [problem] = await problemsOf(`{"query": "Who?"}\n{"query": "${long('\\"')}\n`);
    expect(problem).toMatchObject({ line: 2, message: expect.stringContaining('not valid JSON') });
  });

  it('with a Python text that never closes', async () => {
    const [problem] = await problemsOf(`query,answers\nWho?,['${long("\\'")}]\n`);
    expect(problem.message).toContain('starts a list that cannot be read');
  });

  it('with a wide gap in a YAML list', async () => {
    const rows = await rowsOf(`- query: Who?\n  answers: [a,${long(' ')}b]\n`, 'set.yaml');
    expect(rows[0].answers).toEqual(['a', 'b']);
  });

  it('with a long run of bars among its addresses', () => {
    expect(readUrls(`${long('|')}x https://a.example`)).toEqual(['https://a.example']);
  });

  it('with a number format that never closes', () => {
    expect(showNumber(7, `000${long('[')}`, 0)).toBe('007');
  });
});

describe('a report is read in one pass', () => {
  const SOURCES = '\n\n## Sources\n1. https://a.example/';

  it.each([
    ['tildes', long('~')],
    ['digits', long('1')],
    ['hyphenated names', long('Aa-')],
  ])('with a long run of %s', (_, run) => {
    const { pages, marks } = findCitations({ text: `It grew a lot [1].\n\n${run}${SOURCES}` });
    expect([pages.length, marks.length]).toEqual([1, 1]);
  });

  it('with links that never close in a reference', () => {
    const { pages } = findCitations({ text: `It grew a lot [1].${SOURCES} ${'[a]('.repeat(10_000)}x` });
    expect(pages.map(({ url }) => url)).toEqual(['https://a.example/']);
  });

  it.each([' ', '\n'])('with very many citations, parted by %j', (gap) => {
    const claims = findClaims(findCitations({ text: `It grew a lot [1].${gap}`.repeat(30_000) + SOURCES }));
    expect(claims.filter(({ pages }) => pages[0] === 0)).toHaveLength(30_000);
  });
});

describe('a saved report is read in one pass', () => {
  it('with a cost of very many digits and a letter', () => {
    const body = Buffer.from(JSON.stringify({ report: 'It grew.', cost_usd: `${long('1')}x` }));
    expect(savedReports('saved').research.read({ body }).cost).toEqual({ listUsd: null });
  });

  it('with a long run of stops in a source', async () => {
    const url = `https://a.example/${long('.')}x`;
    const { sources } = await readReportFile(fileWith('It grew [1].', 'report.md'), fileWith(`1. ${url}.`));
    expect(sources).toEqual([{ marker: '1', url }]);
  });

  it('with very many paragraphs of HTML', () => {
    const html = '<p>It grew a lot in the year, and went on growing in the next.</p>'.repeat(250_000);
    expect(htmlToMarkdown(html).split('\n\n')).toHaveLength(250_000);
  });
});

it.each([
  ['title', `1.${long(' ')}A\rB\nURL: https://a.example/`],
  ['link', `[A](https://a.example/)${long('-')}A\rB`],
  ['date', `Title: A\nURL: https://a.example/\nDate:${long(' ')}A\rB`],
])("reads a tool's listing with a long %s line that a carriage return breaks", (_, text) => {
  expect(hitsInText(text).map(({ url }) => url)).toEqual(['https://a.example/']);
});

it('dates an address with a long run of question marks before a line break', () => {
  expect(addressClues(`https://a.example/2025/02/21/${long('?')}\nx`)).toMatchObject([{ date: '2025-02-21' }]);
});

it('takes a base address with a long run of slashes', () => {
  const base = `https://a.example${long('/')}v1`;
  expect(rebase('https://b.example/search', `${base}/`)).toBe(`${base}/search`);
});

it('sees no hedge in an answer with a long run of stops', () => {
  expect(hedges(`1 or 2${long('.')}x`)).toBe(false);
});

it('reads a card with a line that is indented far', () => {
  expect(readCard(`COMPLETENESS CRITERIA:\n${long(' ')}Is it Ada?`).completeness).toEqual(['Is it Ada?']);
});

it('dates a page with a very long class name', async () => {
  const html = `<html><body><h1>News</h1><p class="${long('x')}">Published 21 February 2025</p></body></html>`;
  const page = await readContent({ body: Buffer.from(html), contentType: 'text/html', fetchedAt: 2e12 });
  expect(page.published.date).toBe('2025-02-21');
});

it('refuses a TREC score of very many digits and a letter', () => {
  expect(() => parseRun('run', `q Q0 d 1 ${long('1')}x run`)).toThrow('is not a number');
});

it.each(['2025-02-30', '2025-04-31T10:00:00Z', '-212025-02-21', '999999 years ago', 1741082400000000])(
  'takes %s from a provider for no date',
  (value) => expect(readDate(value, 2e12)).toBeNull(),
);

it('takes no day that the calendar lacks as the date of a card', () => {
  expect(readCard('AS OF: 2025-02-31')).toMatchObject({ asOf: null, notes: 'Dated: 2025-02-31' });
});

it('masks a secret of several lines that is echoed in JSON', () => {
  const secret = 'first-line-4711\r\n\tsecond-line';
  const redactor = new Redactor();
  redactor.add(secret);
  expect(redactor.text(JSON.stringify({ error: secret }))).toBe('{"error":"[redacted]"}');
});

import { describe, expect, it } from 'vitest';
import { findLeaks } from '../../../src/features/answers/leaks.js';
import { sectionsOf } from '../../../src/protocols/composed.js';
import { bench, codesOf, reader, searcher, valuesOf } from '../../support/model-run.js';
import { numberedQueries, numberOf } from '../../support/server.js';

const yearOf = (i) => String(1900 + i);
const queries = numberedQueries(50, (i) => ({ answers: [yearOf(i)] }));
const YEARS = Array.from({ length: 46 }, (_, i) => `in ${yearOf(i)} and`).join(' ');
const padding = (length) => 'lorem '.repeat(length / 6);
const hit = (text) => ({ results: [{ url: 'https://one.example/a', title: 'A page', text }] });

/** `precise` answers 78%. `long` answers none, and has 92% of all years somewhere in 10,000 characters. */
const planted = (long, settings = {}) =>
  bench({
    queries,
    providers: ['precise', 'long'],
    models: {},
    find: (request) =>
      hit(request.path === '/long' ? long : numberOf(request) < 39 ? `It was ${yearOf(numberOf(request))}.` : 'No.'),
    settings: () => ({ models: undefined, ...settings }),
  });

describe('long hits with stray years', () => {
  it.each([
    ['ar@10', {}],
    ['hit@10', { grade_results: true }],
  ])('earn no %s past the cap', async (headline, settings) => {
    const report = await (await planted(`${padding(9402)}${YEARS}`, settings)).run();
    expect(valuesOf(report, 'long')).toMatchObject({ [headline]: 0, hits_cut: 1, hit_characters: 9408 + YEARS.length });
    expect(valuesOf(report, 'precise')).toMatchObject({ [headline]: 0.78, chance_recall: 0, hits_cut: 0 });
    expect(report.verdicts[0].pick).toBe('precise');
  });

  it('are shown to match by chance within the cap, and do not win', async () => {
    const report = await (await planted(`${YEARS} ${padding(9402)}`)).run();
    expect(valuesOf(report, 'long').chance_recall).toBeCloseTo(0.92, 1);
    const warnings = report.warnings.filter(({ code }) => code === 'chance_matches');
    expect(warnings).toMatchObject([{ message: expect.stringMatching(/from long .* overrate it/) }]);
    expect(JSON.stringify(sectionsOf(report))).toMatch(/Characters a hit.*Chance recall/);
    expect(report.verdicts[0]).toMatchObject({ pick: 'precise', status: 'open', rival: 'long', break_even: [] });
    expect(report.verdicts[0].reason).toContain('its lead may be chance');
  });

  it('do not win where results are graded either', async () => {
    const report = await (await planted(`${YEARS} ${padding(9402)}`, { grade_results: true })).run();
    expect(valuesOf(report, 'long')['hit@10']).toBe(0.92);
    expect(report.verdicts[0]).toMatchObject({ pick: 'precise', status: 'open' });
  });

  it.each([
    ['lookup', reader],
    ['agent', searcher],
  ])('have their length shown under %s too', async (protocol, writer) => {
    const { run } = await bench({ models: { writer }, find: () => hit('1234'), settings: () => ({ protocol }) });
    const report = await run();
    expect(valuesOf(report, 'alpha').hit_characters).toBe(10);
    expect(codesOf(report)).not.toContain('chance_matches');
  });
});

it.each([
  ...['set.json', 'qa.ndjson', 'a.xlsx', 'a.jsonl.gz', 'a.arrow', 'data/test.txt', 'questions.yaml', 'data.zip'].map(
    (file) => [file, 1],
  ),
  ...['README.md', 'package.json', 'src/main.py', 'requirements-dev.txt', '.github/test.yml', 'deploy.yaml'].map(
    (file) => [file, 0],
  ),
])('flags %s on GitHub %i times', (file, times) => {
  for (const start of ['https://github.com/lab/x/blob/main/', 'https://raw.githubusercontent.com/lab/x/main/'])
    expect(findLeaks({ query: 'Who?' }, [{ url: `${start}${file}?raw=1`, title: '', text: '' }])).toHaveLength(times);
});

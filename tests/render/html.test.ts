import { parseHTML } from 'linkedom';
import { h } from 'preact';
import { render } from 'preact-render-to-string';
import { describe, expect, it } from 'vitest';
import { sectionsOf } from '../../src/protocols/composed.js';
import { renderReport } from '../../src/protocols/render.js';
import { BlockView } from '../../src/render/html/blocks.js';
import { frontierOf } from '../../src/render/html/frontier.js';
import { ticksAround } from '../../src/render/html/interval.js';
import { indented } from '../../web/query/indent.js';
import { sentenceWith } from '../../web/query/passage.js';
import { send } from '../support/server.js';
import { scene, typedQueries } from '../web/scene.js';

describe('the HTML report', () => {
  it('has every section of the other formats, and says what it leaves out', async () => {
    const report = await (await scene({ settings: { grade_results: true } })).run();
    const { document } = parseHTML(await renderReport(report, 'html'));
    const ids = [...document.querySelectorAll('section')].map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(sectionsOf(report).flatMap(({ id }) => (id === 'headline' ? [] : id))));
    expect(new Set(ids).size).toBe(ids.length);
    expect(document.querySelector('#verdict').textContent).toContain(report.verdicts[0].reason);
    expect(document.querySelector('#left-out').textContent).toContain('120 trials');
    expect(document.querySelectorAll('script, [style], [src^=http], [href^=http]')).toHaveLength(0);
  });

  it.each([
    ['every call failed', { queries: typedQueries(2), find: (_, response) => send(response, 500, {}) }],
    ['nothing can be graded', { queries: [{ query: 'question 1' }], names: ['zebrafind'] }],
  ])('draws no broken figure when %s', async (_, options) => {
    const html = await renderReport(await (await scene(options)).run(), 'html');
    expect(html).toContain('No pick');
    expect(html).not.toMatch(/NaN|undefined|Infinity/);
  });

  it('cuts a long table, and says by how much', () => {
    const rows = Array.from({ length: 1000 }, (_, i) => [`row ${i}`]);
    const html = render(h(BlockView, { label: 'Long', block: { kind: 'table', columns: ['Name'], rows } }));
    expect(html).toContain('700 more rows are left out');
    expect(html).not.toContain('row 300');
  });

  it('keeps on the frontier only those that no other outdoes', () => {
    const offers = Object.entries({ best: [9, 0.9], dear: [10, 0.9], cheap: [1, 0.6], twin: [1, 0.6], poor: [1, 0.5] });
    const frontier = frontierOf(offers.map(([name, [x, y]]) => ({ name, x, y })));
    expect(frontier.map(({ name }) => name)).toEqual(['cheap', 'twin', 'best']);
  });

  it('scales the intervals to round shares that enclose them', () => {
    expect(ticksAround([{ value: 0.7, low: 0.62, high: 0.78 }, undefined])).toEqual([0.6, 0.65, 0.7, 0.75, 0.8]);
    expect(ticksAround([{ value: null, low: null, high: null }])).toEqual([0, 0.25, 0.5, 0.75, 1]);
  });
});

describe('retrieved text', () => {
  it('is marked by the sentence, also where the answer has a full stop in it', () => {
    const text = 'First. It was Dr. Okafor who led it. Last.';
    const marked = (answer) => text.slice(...sentenceWith(text, (part) => part.includes(answer)));
    expect([marked('Last'), marked('Dr. Okafor')]).toEqual(['Last.', 'It was Dr. Okafor who led it.']);
  });

  it('is laid out as JSON with every token as it came', () => {
    expect(indented('{"a":12345678901234567890,"a":["x,\\"{",{}]}')).toBe(
      '{\n  "a": 12345678901234567890,\n  "a": [\n    "x,\\"{",\n    {}\n  ]\n}',
    );
  });
});

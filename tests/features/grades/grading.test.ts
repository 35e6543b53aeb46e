import { describe, expect, it } from 'vitest';
import { groupCopies } from '../../../src/engine/judging/copies.js';
import { passages as kind } from '../../../src/features/grades/review.js';
import { Review } from '../../../src/features/review/desk.js';
import { addFoundPage } from '../../../src/features/review/found-pages.js';
import { loadReportData, loadRunData } from '../../../src/protocols/composed.js';
import { streamTrials } from '../../../src/report/rows.js';
import { between, grade, serveModel } from '../../support/model.js';
import { providerIn } from '../../support/project.js';
import { send, serve } from '../../support/server.js';
import { codesOf, hit, saved, valuesOf } from './support.js';

const graded = { grade_results: true };
const release = (revenue) =>
  `Fictional Mills today announced that its revenue for the year rose to ${revenue} million dollars, driven by strong demand for flour in the northern region and by the opening of a new plant beside the river.`;

/** Grades, as a person, each passage whose text `gradeOf` knows. */
const gradeByHand = (folder, gradeOf) =>
  folder.inStore(async (store, run) => {
    const data = await loadReportData(store, run);
    const labels = new Map();
    for await (const trial of streamTrials(data)) {
      for (const { subject } of trial.facts.judged) {
        const { fields } = kind.exhibit(data.queries.get(trial.queryId), trial, subject);
        const label = gradeOf[fields.at(-1).text];
        if (label) labels.set(subject, { subject, ...label });
      }
    }
    await new Review(await loadRunData(store, run)).record({ grader: 'ada', kind: kind.name }, [...labels.values()]);
  });

describe('copies', () => {
  const groups = (...hits) => groupCopies(hits);

  it('are one page under any of its addresses, or near-identical text', () => {
    const wire = hit('wire.example', `OSLO, 3 May (Wire) - ${release(12).replace('strong', 'high')}`);
    const [page, variant] = [
      hit('a.example/p', `BERGEN, 4 May — ${release(12)}`),
      hit('www.a.example/p/?utm_source=x', 'Another part.'),
    ];
    expect(groups(page, variant, wire, hit('a.example/p?id=2', 'Else'))).toEqual([0, 0, 0, 3]);
  });

  it('are not a template with other figures, a short text, or two documents of the qrels', () => {
    expect(groups(hit('a.example', release(12)), hit('b.example', release(15)))).toEqual([0, 1]);
    expect(groups(hit('a.example', release(12)), hit('b.example', release(12).replace('Mills', 'Ovens')))).toEqual([
      0, 1,
    ]);
    expect(groups(hit('a.example', 'Oslo'), hit('b.example', 'Oslo'))).toEqual([0, 1]);
    expect(groups(...['d1', 'd2'].map((document) => ({ ...hit('a.example', release(12)), document })))).toEqual([0, 1]);
  });
});

describe('grading by the rules', () => {
  const queries = [{ id: 'q', query: 'Revenue?', answers: ['12 million'], acceptable_sources: ['mills.example'] }];
  const providers = {
    a: {
      q: [
        hit('wire.example', release(12)),
        hit('mills.example/pr', release(12)),
        hit('mills.example/pr/', release(12)),
      ],
    },
    b: { q: [hit('notmills.example', 'It was 12 million.')] },
    c: { q: { error: 'timed out' } },
  };

  it('wants an acceptable source, counts copies once, and scores a failed call 0', async () => {
    const report = await saved(queries, providers, graded).run();
    expect(valuesOf(report, 'a')).toMatchObject({ 'hit@3': 1, 'precision@3': 1 / 3, 'recall@3': 1, mrr: 0.5 });
    expect(valuesOf(report, 'a')).toMatchObject({ duplicate_share: 2 / 3, only_unacceptable_source: 0 });
    expect(valuesOf(report, 'b')).toMatchObject({ 'ar@3': 1, 'hit@3': 0, only_unacceptable_source: 1 });
    expect(providerIn(report, 'c')).toMatchObject({ trials: { error: 1 }, metrics: { 'hit@3': { value: 0, n: 1 } } });
  });

  it('counts lower grades when relevant_grade says so', async () => {
    const report = await saved(queries, providers, { ...graded, relevant_grade: 2 }).run();
    expect(valuesOf(report, 'b')).toMatchObject({ 'hit@3': 1, 'recall@3': 0.5 });
  });

  it('adds pages found by hand to the pool, once, and names the new pool', async () => {
    const folder = saved(queries, providers, graded);
    const before = await folder.run();
    const add = (url) => folder.inStore((store, run) => addFoundPage(store, run, { queryId: 'q', url, grader: 'ada' }));
    for (const path of ['annual', 'annual/', 'pr?utm_medium=x']) await add(`https://mills.example/${path}`);
    await expect(add('mills')).rejects.toThrow('whole address');
    const after = await folder.report();
    expect(valuesOf(after, 'a')['recall@3']).toBe(0.5);
    expect(after.grades.pool.id).not.toBe(before.grades.pool.id);
  });

  it("flags a time-sensitive answer as stale by the page's own date, and reads pages only when asked", async () => {
    const html =
      '<meta property="article:published_time" content="2015-03-04"><title>Chief</title><p>Kari Berg leads it.</p>';
    const site = await serve(({ path }, response) =>
      send(response, path === '/old' ? 200 : 404, html, { 'content-type': 'text/html' }),
    );
    const asked = [{ id: 'q', query: 'Who leads it?', answers: ['Kari Berg'], time_sensitive: true }];
    const a = { q: [{ url: `${site.url}/old`, text: 'Kari Berg leads it.', date: new Date().toISOString() }] };
    const pages = { allow_hosts: ['127.0.0.1'], rate_per_second: 1000 };
    expect(valuesOf(await saved(asked, { a }, { ...graded, pages }).run(), 'a').only_stale_source).toBeUndefined();
    expect(site.requests).toEqual([]);
    const report = await saved(asked, { a }, { ...graded, pages: { ...pages, read_hits: true } }).run();
    expect(valuesOf(report, 'a').only_stale_source).toBe(1);
  });
});

describe('grading by hand, with no model', () => {
  it('scores nothing until people have graded it', async () => {
    const queries = ['q1', 'q2'].map((id) => ({ id, query: `question ${id}` }));
    const providers = {
      a: { q1: [hit('x.example', 'vague'), hit('y.example', 'good')] },
      b: { q1: [hit('z.example', 'old')] },
      c: { q1: [] },
    };
    const folder = saved(queries, providers, graded);
    const waiting = await folder.run();
    for (const { trials, metrics } of waiting.providers)
      expect([trials.ungraded, metrics['hit@3'].value]).toEqual([2, null]);
    expect(codesOf(waiting)).toContain('unjudged');
    expect(waiting.warnings.filter(({ message }) => message.includes('--queue'))).toHaveLength(1);
    const { stderr } = await folder.cli(['review', '--queue', '--grader', 'ann'], { input: 'q' });
    expect(stderr).toMatch(/Waiting in the queue: 3\.$/m);

    await gradeByHand(folder, {
      good: { value: '3' },
      old: { value: '0', flags: { states_answer: 'yes', stale: 'yes' } },
    });
    const partly = await folder.report();
    expect(valuesOf(partly, 'a')['hit@3']).toBeNull();
    expect(valuesOf(partly, 'b')['recall@3']).toBeUndefined();

    await gradeByHand(folder, { vague: { value: '1' } });
    const done = await folder.report();
    expect(valuesOf(done, 'a')).toMatchObject({ 'hit@3': 0.5, mrr: 0.25, unjudged_share: 0 });
    expect(valuesOf(done, 'b')).toMatchObject({ 'hit@3': 0, only_stale_source: 0.5 });
    expect(providerIn(done, 'c').trials).toMatchObject({ empty: 2, ungraded: 0 });
    expect(codesOf(done)).not.toContain('unjudged');
  });
});

describe('grading by a model', () => {
  const REPLIES = {
    good: grade(3, { states_answer: true, source: 'acceptable', stale: false }),
    blog: grade(3, { states_answer: true, source: 'secondary', stale: false }),
    vague: grade(1, { states_answer: false }),
    garbled: 'No idea.',
  };
  async function judged(queries, providers) {
    const llm = await serveModel(({ user }) => REPLIES[between('passage', user)] ?? grade('NO'));
    const folder = saved(queries, providers, { ...graded, protocol: 'retrieval', models: { judge: llm.model('j') } });
    return {
      folder,
      asked: () => llm.asked.map(({ user }) => user).filter((user) => between('passage', user) in REPLIES),
    };
  }
  const queries = [{ id: 'q', query: 'Why?', acceptable_sources: 'the maker itself' }];

  it("grades each passage once and blind, and only a new provider's new passages", async () => {
    const zephyr = { q: [hit('y.example/?utm_source=zephyr', 'good'), hit('x.example', 'vague')] };
    const { folder, asked } = await judged(queries, { zephyr, mistral: { q: [hit('www.y.example', 'good')] } });
    const first = await folder.run();
    expect(asked()).toHaveLength(2);
    expect(asked().join()).not.toMatch(/zephyr|mistral/);

    folder.setUp({ added: { q: [hit('y.example/#top', ' good'), hit('blog.example', 'blog')] } });
    const second = await folder.run({ continue: first.run.id });
    expect(asked()).toHaveLength(3);
    expect(second.grades.providers[0]).toMatchObject({ name: 'added', by_grade: [0, 0, 1, 1] });
    expect(second.grades.pool.id).not.toBe(first.grades.pool.id);

    await gradeByHand(folder, { good: { value: '2' } });
    expect(valuesOf(await folder.report(), 'mistral')['hit@3']).toBe(0);
  });

  it('leaves a trial ungraded when a reply cannot be read', async () => {
    const { folder } = await judged(queries, {
      a: { q: [hit('x.example', 'garbled')] },
      b: { q: [hit('y.example', 'good')] },
    });
    const report = await folder.run();
    expect(providerIn(report, 'a').trials.ungraded).toBe(1);
    expect(valuesOf(report, 'b')['hit@3']).toBe(1);
    expect(report.grades.passages).toMatchObject({ model: 1, unjudged: 1 });
  });

  it('warns of a judge that fails a passage known to be right', async () => {
    const { warnings } = await (await judged(queries, { a: { q: [hit('y.example', 'good')] } })).folder.run();
    expect(warnings.map(({ message }) => message).join()).toContain('to a passage known to be right');
  });

  it('reports apparent answers to unanswerable queries apart', async () => {
    const providers = { a: { q: [hit('x.example', 'good')] }, b: { q: [hit('y.example', 'vague')] } };
    const report = await (await judged([{ id: 'q', query: 'Why?', unanswerable: true }], providers)).folder.run();
    expect(['a', 'b'].map((name) => valuesOf(report.unanswerable, name).apparent_answers)).toEqual([1, 0]);
    expect(valuesOf(report, 'a')['hit@3']).toBeNull();
  });
});

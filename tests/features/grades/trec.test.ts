import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseQrels, parseRun } from '../../../src/providers/trec.js';
import { serveModel } from '../../support/model.js';
import { describeWithData, sharedData } from '../../support/needs.js';
import { project } from '../../support/project.js';
import { codesOf, hit, saved, valuesOf } from './support.js';

function trecEval(file) {
  const lines = readFileSync(sharedData('trec', file), 'utf8').trim().split('\n');
  const topics = {};
  for (const [measure, topic, value] of lines.map((line) => line.split(/\s+/)))
    topics[topic] = { ...topics[topic], [measure]: Number(value) };
  return topics;
}

describeWithData("TREC's own files, through the command line", () => {
  const adhoc = ['adhoc/qrels.rel_level', 'adhoc/results.test'];
  const rag = ['rag24/qrels.txt', 'rag24/run.txt'];
  it.each([
    [...rag, 'rag24/expected.l1.txt', 1, 10],
    [...rag, 'rag24/expected.l2.txt', 2, 5],
    [...rag, 'rag24/expected.l3.txt', undefined, 1],
    [...rag, 'rag24/expected.l2.txt', 2, 100],
    [...adhoc, 'adhoc/expected.l1.txt', 1, 20],
    [...adhoc, 'adhoc/expected.l2.txt', 2, 3],
    [...adhoc, 'adhoc/out.test.aql', 2, 1000],
    ['adhoc/qrels.test', 'adhoc/results.trunc', 'adhoc/out.test.aqc', undefined, 500],
  ])(
    '%s with %s equals %s per topic, at grade %s and depth %i',
    async (qrels, run, output, relevant_grade, results) => {
      const { all, ...topics } = trecEval(output);
      const ids = [...parseQrels(qrels, readFileSync(sharedData('trec', qrels), 'utf8')).keys()];
      const folder = project({
        'queries.jsonl': ids.map((id) => ({ id, query: `topic ${id}` })),
        'searchproof.yaml': {
          queries: 'queries.jsonl',
          results,
          relevant_grade,
          qrels: sharedData('trec', qrels),
          providers: [{ name: 'saved', use: 'file', path: sharedData('trec', run) }],
        },
      });
      const report = await folder.json(['run']);
      const names = {
        [`hit@${results}`]: `success_${results}`,
        [`precision@${results}`]: `P_${results}`,
        [`recall@${results}`]: `recall_${results}`,
        [`ndcg@${results}`]: `ndcg_cut_${results}`,
        ...(results >= 100 && { mrr: 'recip_rank' }),
      };
      const known = Object.entries(names).filter(([, theirs]) => theirs in all);
      const agree = (ours, theirs) => {
        for (const [name, measure] of known)
          expect(Math.abs(ours[name] - theirs[measure]), name).toBeLessThan(5.0001e-5);
      };
      expect(known.length).toBeGreaterThan(1);
      expect(report.run.headline).toBe(`hit@${results}`);
      agree(valuesOf(report, 'saved'), all);
      const trials = await folder.trials();
      for (const [topic, expected] of Object.entries(topics))
        agree(trials.find(({ query_id }) => query_id === topic).measures, expected);
    },
  );
});

describe('reading TREC and BEIR files', () => {
  it.each([
    ['TREC', '# note\r\nq1 0 d#1 2\r\nq1\t0\td2\t-1\r\n'],
    ['BEIR', 'query-id\tcorpus-id\tscore\nq1\td#1\t2\nq1\td2\t-1\n'],
    ['reordered BEIR', 'score,query-id,corpus-id\n2,q1,d#1\n-1,q1,d2\n'],
    ['BEIR from a spreadsheet', '"query-id";"corpus-id";"score"\n"q1";"d#1";2.0\nq1;d2;-1\n;;\n'],
  ])('reads %s qrels', (_, text) => {
    expect(Object.fromEntries(parseQrels('f', text).get('q1'))).toEqual({ 'd#1': 2, d2: -1 });
  });

  it('orders a run by score, and equal scores by the later id', () => {
    expect(parseRun('f', 'q Q0 a 1 1 t\nq Q0 b 2 1.0 t\nq Q0 c 3 1e1 t\n').get('q')).toEqual(['c', 'b', 'a']);
  });

  it.each([
    [parseQrels, 'q 0 a 1\nq 0 b high\n', 'f:2: The grade "high"'],
    [parseQrels, 'q 0 a 1\nq 0 a 2\n', 'f:2: Topic q grades a both 1 and 2'],
    [parseQrels, 'q Q0 a 1 2 tag\n', 'f:1: This is not a judgment'],
    [parseRun, 'q 0 a 1\n', 'f:1: This is not a result'],
    [parseRun, 'q Q0 a 1 2 t\nq Q0 a 2 1 t\n', 'f:2: Topic q lists a twice'],
    [parseRun, 'q Q0 a 1 2 t\nq Q0 b 1 2 u\n', 'f:2: Topic q has results of two runs'],
  ])('names the line of a mistake (%#)', (parse, text, message) => {
    expect(() => parse('f', text)).toThrow(message);
  });
});

describe('qrels', () => {
  const queries = ['q1', 'q2'].map((id) => ({ id, query: `question ${id}` }));
  const a = {
    q1: [hit('other.example', 'x'), hit('www.one.example/page?utm_source=a', 'y')],
    q2: [hit('b.example', 'z')],
  };

  it('match addresses in any variant, disclose unjudged hits, and leave out a query that they lack', async () => {
    const report = await saved(
      queries,
      { a },
      { qrels: 'q' },
      { q: 'q1 0 http://one.example/page/ 1\nq1 0 lost 1\n' },
    ).run();
    expect(valuesOf(report, 'a')).toMatchObject({ 'hit@3': 1, mrr: 0.5, 'recall@3': 0.5 });
    expect(report.providers[0].trials).toMatchObject({ answered: 1, ungraded: 1 });
    expect(report.grades).toMatchObject({ relevant_grade: 1, providers: [{ hits: 3, unjudged: 2 }] });
    expect(codesOf(report)).toEqual(expect.arrayContaining(['unjudged_as_zero', 'unjudged']));
  });

  it('are refused when they judge none of the queries', async () => {
    await expect(saved(queries, { a }, { qrels: 'q' }, { q: '301 0 d 1\n' }).run()).rejects.toThrow('judges none');
  });
});

describe('export --format trec', () => {
  it('gives runs and qrels from which the same figures follow', async () => {
    const queries = ['q 1', 'q2'].map((id) => ({ id, query: `question ${id}`, answers: ['Oslo'] }));
    const [good, copy, other] = [
      hit('a.example/x y', 'Oslo'),
      hit('www.a.example/x y/', 'Oslo'),
      hit('b.example', 'In Oslo'),
    ];
    const providers = {
      a: { 'q 1': [hit('c.example', 'no'), good, copy], q2: [hit('c.example', 'no')] },
      b: { 'q 1': [copy, other], q2: [other] },
    };
    const folder = saved(queries, providers, { grade_results: true });
    const before = await folder.run();
    expect((await folder.cli(['export', '--format', 'trec'])).stdout).toContain('q2 Q0 https://b.example 1 1 b\n');
    await folder.cli(['export', '--format', 'trec', '-o', 'out']);
    folder.write('searchproof.yaml', {
      queries: 'queries.jsonl',
      results: 3,
      qrels: 'out/qrels.txt',
      providers: ['a', 'b'].map((name) => ({ name, use: 'file', path: `out/${name}.run` })),
    });
    const after = await folder.run();
    for (const name of ['a', 'b']) {
      for (const metric of ['hit@3', 'precision@3', 'recall@3', 'ndcg@3', 'mrr'])
        expect(valuesOf(after, name)[metric]).toBe(valuesOf(before, name)[metric]);
    }
    expect(valuesOf(after, 'a')['recall@3']).toBe(0.25);
  });
});

describe('a TREC run over rows with answers', () => {
  const queries = ['a', 'b'].map((id) => ({ id, query: `Where is ${id}?`, answers: ['Oslo'] }));
  const files = { 'bm25.run': 'a Q0 d1 1 2.5 bm25\n', qrels: 'a 0 d1 3\nb 0 d2 3\n' };
  const providers = [{ name: 'bm25', use: 'file', path: 'bm25.run' }];

  it('has no answer recall, even for a topic that it lacks', async () => {
    const values = valuesOf(await saved(queries, {}, { providers, qrels: 'qrels' }, files).run(), 'bm25');
    expect(values['hit@3']).toBe(0.5);
    expect(values).not.toHaveProperty('ar@3');
  });

  it('is ungraded under lookup, where the model would have nothing to read', async () => {
    const llm = await serveModel(() => 'I do not know.');
    const report = await saved(queries, {}, { providers, models: { answer: llm.model('a') } }, files).run();
    expect(report.providers[0].trials.ungraded).toBe(2);
    expect(llm.asked).toEqual([]);
  });
});

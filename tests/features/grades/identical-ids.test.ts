import { expect, it } from 'vitest';
import { user } from '../../bundle/support.js';
import { codesOf, valuesOf } from '../../support/model-run.js';

it("points out a hit that has its query's id, and drops it as BEIR does when told to", async () => {
  const settings = {
    queries: 'q.jsonl',
    protocol: 'retrieval',
    results: 2,
    qrels: 'qrels.txt',
    providers: [{ name: 'ours', use: 'file', path: 'run.trec' }],
  };
  const { run, write } = user({
    'q.jsonl': [{ id: 'arg1', query: 'An argument.' }],
    'qrels.txt': 'arg1 0 d1 1\narg1 0 d2 1\n',
    'run.trec': 'arg1 Q0 arg1 1 9 x\narg1 Q0 d1 2 8 x\narg1 Q0 d2 3 7 x\n',
    'searchproof.yaml': settings,
  });
  const plain = await run();
  expect(valuesOf(plain, 'ours')['ndcg@2']).toBeCloseTo(1 / (1 + Math.log2(3)), 9);
  expect(plain.warnings.find(({ code }) => code === 'identical_ids').message).toMatch(
    /ours on 1 query.*ignore_identical_ids/,
  );

  write('searchproof.yaml', { ...settings, ignore_identical_ids: true });
  const beir = await run();
  expect(valuesOf(beir, 'ours')['ndcg@2']).toBe(1);
  expect(beir.run.series).not.toBe(plain.run.series);
  expect(codesOf(beir)).not.toContain('identical_ids');
});

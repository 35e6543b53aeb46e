import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { project } from '../support/project.js';

const GOLD = 'query,answer\nWho?,Ada\n';

it("replaces a user's file only with --force", async () => {
  const user = project({ 'gold.csv': GOLD, 'out/qrels.txt': GOLD, 'log.txt': 'one\ntwo\n' });
  const refused = await Promise.all(
    [
      'queries sample log.txt -o gold.csv',
      'queries convert log.txt -o gold.csv',
      'cards build log.txt -o gold.csv',
      'report -o gold.csv',
      'export -o gold.csv',
      'export --format trec -o out',
    ].map((line) => user.cli(line.split(' '))),
  );
  for (const { code, stderr } of refused) expect([code, stderr]).toEqual([2, expect.stringContaining('left as it is')]);
  expect(refused[0].stderr).toContain('--keep gold.csv');
  expect(user.filesWith(GOLD)).toHaveLength(2);

  expect((await user.cli('queries sample log.txt --keep gold.csv -o gold.csv --force'.split(' '))).code).toBe(0);
  expect(readFileSync(user.path('gold.csv'), 'utf8')).toMatch(/Who\?,Ada.*\n.*(one|two)/);
});

it('lets a script renew its own report or export', async () => {
  const user = project();
  await user.cli(['demo']);
  const lines = [
    ...['txt', 'md', 'csv', 'json', 'html'].map((it) => `report -o report.${it}`),
    'export -o trials.jsonl',
  ];
  for (const _ of ['first', 'again'])
    for (const { code, stderr } of await Promise.all(lines.map((line) => user.cli(line.split(' ')))))
      expect(code, stderr).toBe(0);
});

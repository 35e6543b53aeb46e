import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../support/server.js';

describe('a report', () => {
  it('keeps hostile text as text, and an unknown price unknown, in every format', async () => {
    const hostile = '\x1b]0;x\x07<img src=x> | [a](http://b)';
    const server = await serve((request, response) =>
      numberOf(request) === 0 ? send(response, 400, { error: hostile }) : results(numberOf(request)),
    );
    const providers = [httpProvider('a', server, { name: '=SUM(A1)' })];
    const user = project({
      'q.jsonl': numberedQueries(4, (i) => ({ type: hostile, team: `t${i % 2}` })),
      'searchproof.yaml': { providers },
    });
    const report = await user.json(['run', 'q.jsonl']);
    expect(report.providers[0].metrics.cost_per_success_usd.value).toBeNull();
    const [text, md, csv] = await Promise.all(
      ['text', 'md', 'csv'].map(async (format) => (await user.cli(['report', '--format', format])).stdout),
    );
    expect(text + md).not.toContain('\x1b');
    expect(text).not.toContain('$0');
    expect(md).toContain('&lt;img src=x&gt; \\| \\[a\\](http://b)');
    expect(csv.split('\n')[1]).toMatch(/^'=SUM\(A1\),web,,3,0,1,/);
    const { slices } = await user.json(['report', '--by', 'team']);
    expect(
      slices
        .filter(({ field }) => field === 'team')
        .map(({ value, providers }) => [value, providers[0].metrics['ar@10'].value]),
    ).toEqual([
      ['t0', 0.5],
      ['t1', 1],
    ]);
  });
});

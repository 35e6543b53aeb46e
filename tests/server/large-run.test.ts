import { describe, expect, it } from 'vitest';
import { numberOf, results } from '../support/server.js';
import { scene, typedQueries } from '../web/scene.js';
import { served } from './support.js';

describe('a large run', () => {
  it('has its first report worked out while the server lists its queries and takes grades', async () => {
    const folder = await scene({
      queries: typedQueries(1001),
      find: (request) => results(numberOf(request)),
      settings: { grade_results: true, concurrency: 32 },
    });
    const made = await folder.run();
    const { latest, ask } = await served(folder);
    const order = [];
    const report = latest('report').finally(() => order.push('report'));
    expect((await ask('/healthz').finally(() => order.push('health'))).status).toBe(200);
    expect((await latest('queries').finally(() => order.push('queries'))).trials).toBe(2002);
    expect((await report).report.providers).toEqual(JSON.parse(JSON.stringify(made.providers)));
    expect(order).toEqual(['health', 'queries', 'report']);

    const { subject } = (await latest('review/next?grader=ana')).item;
    const mark = (value) => ask('/api/runs/latest/review/marks', { body: { grader: 'ana', mark: { subject, value } } });
    expect([(await mark('7')).status, (await mark('1')).json.progress.graded]).toEqual([400, 1]);
    expect((await latest('report')).report.people.kinds[0].labelled).toBe(1);
    expect((await ask('/api/runs')).json.runs).toMatchObject([{ status: 'complete', trials: 2002 }]);
    expect((await ask('/api/runs/latest/report.html')).headers['content-disposition']).toContain('attachment');
  });
});

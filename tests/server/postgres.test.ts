import { expect, it } from 'vitest';
import { withStore } from '../../src/store/store.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { scene, typedQueries } from '../web/scene.js';
import { served } from './support.js';

describeWithPostgres('the API on Postgres', () => {
  const postgres = ownPostgres();

  it('sees whether a process holds a run', async () => {
    const store = await postgres.database();
    const folder = await scene({ queries: typedQueries(5), settings: { store } });
    await folder.run();
    const { latest } = await served(folder, { store });
    await withStore(store, { create: false }, async (open) => {
      const { id } = await open.runs.find();
      await open.runs.saveScoring({ ...(await open.runs.latestScoring(id)), complete: false });
      expect(await open.exclusively(id, () => latest('progress'))).toMatchObject({ status: 'running' });
    });
    const { status, providers } = await latest('progress');
    expect([status, providers.find(({ name }) => name === 'yakfind').errors]).toEqual(['stopped', 1]);
  });

  it('explores a run, and follows a grade', async () => {
    const store = await postgres.database();
    const folder = await scene({ queries: typedQueries(5), settings: { store, grade_results: true } });
    await folder.run();
    const { latest, ask } = await served(folder, { store });
    expect((await ask('/readyz')).status).toBe(200);
    expect(await latest('progress')).toMatchObject({ complete: true, idleMs: expect.any(Number) });
    expect((await latest('queries?state=error')).rows.map(({ id }) => id)).toEqual(['q4']);
    const { exchanges } = await latest('query?id=q4');
    const failed = exchanges.find(({ provider }) => provider === 'yakfind');
    expect((await latest(`exchanges/${failed.id}`)).reply).toMatchObject({
      status: 500,
      text: '{"error":"out of order"}',
    });

    const before = (await latest('report')).report;
    const { subject } = (await latest('review/next?grader=ana')).item;
    await latest('review/marks', { body: { grader: 'ana', mark: { subject, value: '1' } } });
    expect((await latest('report')).report).not.toEqual(before);
    for (const path of ['query?id=%00', 'exchanges/%00'])
      expect((await ask(`/api/runs/latest/${path}`)).status).toBe(404);
  });
});

import { describe, expect, it, vi } from 'vitest';
import { numberOf, results, send } from '../support/server.js';
import { scene, typedQueries } from '../web/scene.js';
import { served } from './support.js';

describe("a run's progress", () => {
  it('names a refused key while the others go on, and forgets it once the key works', async () => {
    let [refusing, calls, gate] = [true, 0, null];
    let release = () => {};
    const hold = () => {
      calls = 0;
      gate = new Promise((resolve) => {
        release = resolve;
      });
    };
    const folder = await scene({
      queries: typedQueries(4),
      async find(request, response) {
        if (request.path === '/yakfind' && refusing) return send(response, 401, { error: 'no' });
        if (++calls === 3) await gate;
        return results(numberOf(request));
      },
    });
    const { latest } = await served(folder);
    const becomes = (expected) =>
      vi.waitFor(async () => expect(await latest('progress')).toMatchObject(expected), 30_000);
    const refused = [expect.stringContaining('yakfind refused the key')];

    hold();
    const first = folder.run();
    await becomes({ status: 'running', troubles: refused });
    release();
    await first;
    await becomes({ status: 'stopped', troubles: refused });

    hold();
    refusing = false;
    const second = folder.run();
    await becomes({ status: 'running', troubles: [] });
    release();
    await second;
    await becomes({ status: 'complete', troubles: [] });
  });
});

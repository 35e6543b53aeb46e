import { expect, it } from 'vitest';
import { bench, fairJudge, searcher, valuesOf } from '../support/model-run.js';
import { numberedQueries, numberOf, results } from '../support/server.js';

it.each(['lookup', 'agent'])(
  'under %s, one provider finishes while another has not answered once',
  async (protocol) => {
    let release = () => {};
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const { run } = await bench({
      queries: numberedQueries(12),
      providers: ['stuck', 'fast'],
      async find(request) {
        if (request.path === '/stuck') await released;
        return results(numberOf(request));
      },
      models: { writer: searcher, referee: fairJudge },
      settings: () => ({ protocol, concurrency: 1 }),
    });
    const report = await run({
      onProgress: ({ providers }) => providers.find(({ name }) => name === 'fast').done === 12 && release(),
    });
    expect([valuesOf(report, 'fast').accuracy, valuesOf(report, 'stuck').accuracy]).toEqual([1, 1]);
  },
);

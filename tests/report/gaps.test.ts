import { describe, expect, it } from 'vitest';
import { between } from '../support/model.js';
import { bench, codesOf, fairJudge, reader, valuesOf } from '../support/model-run.js';
import { numberedQueries, numberOf, results, send } from '../support/server.js';

const messagesOf = ({ warnings }, code) => warnings.filter((it) => it.code === code).map(({ message }) => message);
const numberIn = ({ user }) => Number(between('query', user).match(/\d+/)?.[0]);

/** One hit, which holds the answer if the provider is `right` on the query, and otherwise names the provider. */
const finder = (right) => (request) => {
  const [name, i] = [request.path.slice(1), numberOf(request)];
  return {
    results: [{ url: `https://a.example/${i}`, title: 'A', text: right[name](i) ? `answer${i}` : `from ${name}` }],
  };
};

describe('ungraded trials', () => {
  it('give bounds and an open verdict where the answering model fails on misses, until a rescore grades them', async () => {
    let failing = true;
    const { run, rescore } = await bench({
      queries: numberedQueries(100),
      providers: ['lucky', 'steady'],
      find: finder({ lucky: (i) => i < 63, steady: (i) => i >= 31 }),
      models: {
        writer: (turn) => (failing && turn.user.includes('from lucky') && numberIn(turn) > 80 ? '' : reader(turn)),
      },
    });
    const report = await run();
    expect(valuesOf(report, 'lucky')).toMatchObject({
      accuracy: 63 / 81,
      accuracy_at_least: 0.63,
      accuracy_at_most: 0.82,
    });
    expect(valuesOf(report, 'steady')).toMatchObject({ accuracy_at_least: 0.69, accuracy_at_most: 0.69 });
    expect(report.verdicts[0]).toMatchObject({ pick: 'steady', status: 'open', rival: 'lucky', next: null });
    expect(report.verdicts[0].reason).toMatch(/lead of lucky rests on leaving out its ungraded.*searchproof rescore/);
    expect(messagesOf(report, 'ungraded_bounds')).toEqual([
      expect.stringMatching(/of lucky, 77.8%.*14.8 points too high.*"searchproof rescore \S+"/),
    ]);

    failing = false;
    const graded = await rescore();
    expect(valuesOf(graded, 'lucky').accuracy).toBe(0.63);
    expect(graded.verdicts[0].pick).toBe('steady');
    expect(codesOf(graded)).not.toContain('ungraded_bounds');
  });

  it.each(['retrieval', 'lookup'])(
    'make no winner where the judge of recall leaves misses ungraded, under %s',
    async (protocol) => {
      let failing = true;
      const { run, rescore } = await bench({
        queries: numberedQueries(60),
        providers: ['lucky', 'steady'],
        find: finder({ lucky: (i) => i < 30, steady: (i) => (i >= 20 && i < 27) || i >= 40 }),
        models: {
          writer: reader,
          referee: (turn) =>
            failing && turn.user.includes('from lucky') && numberIn(turn) >= 47 ? 'Hm.' : fairJudge(turn),
        },
        settings: () => ({ protocol }),
      });
      const report = await run();
      expect(valuesOf(report, 'lucky')).toMatchObject({
        'ar@10': 30 / 47,
        'ar@10_at_least': 0.5,
        'ar@10_at_most': 43 / 60,
      });
      expect(report.pairs).toMatchObject([{ winner: null }]);
      expect(messagesOf(report, 'ungraded_bounds')).toEqual([expect.stringMatching(/of lucky.*13.8 points too high/)]);

      failing = false;
      expect(valuesOf(await rescore(), 'lucky')['ar@10']).toBe(0.5);
    },
  );

  it('recommend no policy that they could undo', async () => {
    let failing = true;
    const { run, rescore } = await bench({
      queries: numberedQueries(100, (i) => ({ type: i < 60 ? 'news' : 'code' })),
      providers: ['lucky', 'steady'],
      // On news, lucky is right where steady is wrong, and ungraded where steady is right.
      find: finder({ lucky: (i) => i < 30, steady: (i) => i >= 30 }),
      models: {
        writer: (turn) => (failing && turn.user.includes('from lucky') && numberIn(turn) < 60 ? '' : reader(turn)),
      },
    });
    const byType = ({ policies }) => policies.find(({ kind }) => kind === 'by_type');
    expect(byType(await run())).toMatchObject({ recommended: false, reason: expect.stringContaining('30.0% of the') });
    failing = false;
    expect(byType(await rescore()).recommended).toBe(false);
  });
});

it.each(['retrieval', 'lookup'])(
  'gives one cost per success and one count of failures under %s, with unanswerable rows',
  async (protocol) => {
    const { run } = await bench({
      queries: numberedQueries(49, (i) => (i < 35 ? {} : { answers: undefined, unanswerable: true })),
      providers: ['flaky', 'poor'],
      find: (request, response) =>
        request.path === '/flaky' && numberOf(request) % 7 < 3
          ? send(response, 500, 'Down.')
          : results(numberOf(request), numberOf(request) < (request.path === '/flaky' ? 35 : 5)),
      models: { writer: reader },
      settings: () => ({ protocol, grade_results: true }),
    });
    const report = await run();
    const [flaky] = report.providers;
    expect([flaky.trials.error, flaky.failures[0].trials, report.misses[0].causes.call_failed]).toEqual([21, 21, 21]);
    expect(report.policies[0].best_single.name).toBe('flaky');
    expect(flaky.metrics.cost_per_success_usd.value).toBeCloseTo(
      report.policies[0].best_single.cost_per_success_usd.value,
      12,
    );
    expect(messagesOf(report, 'many_errors')).toEqual([
      expect.stringContaining('flaky failed in 21 of 49 trials (42.9%)'),
    ]);
  },
);

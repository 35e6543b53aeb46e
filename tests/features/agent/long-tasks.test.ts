import { describe, expect, it } from 'vitest';
import { reader, valuesOf } from '../../support/model-run.js';
import { providerIn } from '../../support/project.js';
import { numberedQueries, numberOf, results, send } from '../../support/server.js';
import { agentBench, calling } from './support.js';

const persistent = (searches) => (turn) =>
  turn.toolResults.length < searches
    ? calling('search', { objective: `${turn.user.match(/question \d+/)} part ${turn.toolResults.length}` })
    : reader(turn);

describe('a conversation that outgrows the context', () => {
  const within = (characters, script) => (turn, response) =>
    turn.request.body.length > characters
      ? send(response, 400, {
          error: { code: 'context_length_exceeded', message: "This model's maximum context length is 3000 tokens." },
        })
      : script(turn);
  /** The answer is in the results of one part. */
  const find = (part) => (request) => {
    const text = `${request.params.get('q').endsWith(`part ${part}`) ? 'It is answer0.' : ''} ${request.path === '/wordy' ? 'word '.repeat(700) : ''}`;
    return { results: [{ url: 'https://one.example/', title: 'A page', text }] };
  };

  it.each([
    [5, 1],
    [0, 0],
  ])(
    'loses its oldest results, so an answer in part %i scores %i, and the report says how often',
    async (part, accuracy) => {
      const { run, llm, cli } = await agentBench({
        providers: ['wordy', 'terse'],
        find: find(part),
        models: { writer: within(12_000, persistent(6)) },
      });
      const report = await run();
      expect(valuesOf(report, 'wordy')).toMatchObject({ accuracy, search_calls: 6, context_overflow: 1 });
      expect(valuesOf(report, 'terse')).toMatchObject({ accuracy: 1, context_overflow: 0 });
      expect(report.warnings.find(({ code }) => code === 'context_overflow').message).toMatch(
        /1 of 1 task of wordy\. The oldest results/,
      );
      expect(llm.asked.findLast(({ request }) => request.body.includes('word word')).toolResults[0]).toContain(
        'dropped',
      );
      if (accuracy === 0) return;
      await cli(['export', '--format', 'bundle', '-o', 'bundle']);
      expect(await cli(['verify', 'bundle'])).toMatchObject({ code: 0 });
    },
  );

  it('has one long result cut, and fails the task where nothing can be made to fit', async () => {
    const cut = await agentBench({
      providers: ['wordy'],
      find: find(0),
      models: { writer: within(3000, persistent(1)) },
    });
    expect(valuesOf(await cut.run(), 'wordy')).toMatchObject({ accuracy: 1, context_overflow: 1 });
    const writer = (turn, response) =>
      within(turn.toolResults.length > 0 ? 0 : Infinity, persistent(1))(turn, response);
    const { trials, metrics } = providerIn(
      await (await agentBench({ providers: ['wordy'], find: find(0), models: { writer } })).run(),
      'wordy',
    );
    expect([trials.ungraded, metrics.accuracy.value]).toEqual([0, 0]);
  });
});

describe("an agent's plan", () => {
  async function priced(searches) {
    const user = await agentBench({
      queries: numberedQueries(6),
      find: (request) => results(numberOf(request)),
      models: { writer: persistent(searches) },
    });
    user.change({
      max_tool_calls: 12,
      models: { answer: user.llm.model('writer', { usd_per_1m_input: 0, usd_per_1m_output: 0 }) },
    });
    return user;
  }

  it('is a range, and a forecast far above it is asked about before more is spent', async () => {
    const { run, search } = await priced(12);
    const plans = [];
    const refused = await run({ approve: (plan) => plans.push(plan) === 1 });
    expect(plans[0]).toMatchObject({ usd: expect.closeTo(0.12), most: { usd: expect.closeTo(0.36) } });
    expect(plans[0].calls[0]).toMatchObject({ calls: 24, most: { calls: 72 } });
    expect(plans[1]).toMatchObject({
      usd: expect.closeTo(0.36),
      forecast: { trials: 3, estimatedUsd: expect.closeTo(0.12) },
    });
    expect(plans[1].forecast.secondsLeft).toBeGreaterThan(0);
    expect([search.requests.length, providerIn(refused, 'alpha').trials.pending]).toEqual([36, 3]);
    expect([(await run()).run.complete, search.requests.length]).toEqual([true, 72]);
  });

  it('is followed by a forecast, with no question where that is near it', async () => {
    const { run, cli } = await priced(1);
    const plans = [];
    await run({ approve: (plan) => plans.push(plan) > 0 });
    expect(plans).toHaveLength(1);
    const { stderr } = await cli(['run', '--yes']);
    expect(stderr.replace(/\s+/g, ' ')).toMatch(
      /24 to 72 .*cost: \$0\.12\d* to \$0\.36.*Forecast from the first 3 tasks: \$0\.03\d* in all, and about \d+ s more\./,
    );
  });
});

import { describe, expect, it } from 'vitest';
import { diffSections } from '../../../src/features/history/diff/sections.js';
import { served } from '../../server/support.js';
import { fairJudge, reader } from '../../support/model-run.js';
import { httpProvider, numberedQueries, numberOf, results, send } from '../../support/server.js';
import { changing, noteCodes } from './support.js';

const outcomeOf = async (folder, options) => (await folder.gate(options)).gate.outcome;

describe('the gate', () => {
  it('passes the first run of a series and says why, unless that run misses the floor', async () => {
    const folder = await changing({ alpha: (i) => i < 30 });
    await folder.run();
    expect(await folder.cli(['diff', '--fail-on-regression'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Passed: This is the first fully measured run of its series/),
    });
    expect(await folder.cli(['diff', '--fail-on-regression', '--min-score', '80%'])).toMatchObject({
      code: 1,
      stderr: 'Regression: alpha: AR@10 is 75.0%, below the floor of 80%.\n',
    });
    expect(await outcomeOf(folder, { gate: { min_score_percent: 75 } })).toBe('passed');
    await expect(folder.gate({ gate: { min_score_percent: 101 } })).rejects.toThrow('min_score_percent');
  });

  it('cannot tell when the judge leaves trials ungraded, and still sees the drop afterwards', async () => {
    const state = { readable: true, found: 40 };
    const judge = (asked) => (state.readable || /Canberra/.test(asked.user) ? fairJudge(asked) : 'Hm.');
    const folder = await changing({ alpha: (i) => i < state.found }, { models: { writer: reader, judge } });
    const base = await folder.run();
    Object.assign(state, { readable: false, found: 10 });
    await folder.run();
    const { code, stdout, stderr } = await folder.cli(['diff', '--fail-on-regression']);
    expect(code).toBe(1);
    for (const text of [stdout, stderr])
      expect(text).toMatch(/^Could not tell: alpha: \d+ of 40 trials (ungraded|pending)\. \w/);
    await expect(folder.gate({ accept: true })).rejects.toThrow('cannot be the accepted level');

    state.readable = true;
    await folder.run({ new: true });
    expect(await folder.gate()).toMatchObject({ base: { id: base.run.id }, gate: { outcome: 'regressed' } });
  });

  it('cannot tell when a key is refused or a provider is gone, unless it watches only the others', async () => {
    const world = { alpha: () => true, beta: () => true };
    const folder = await changing(world);
    await folder.run();
    world.beta = (_, response) => send(response, 401, { error: 'Invalid API key' });
    await folder.run();
    expect((await folder.gate()).gate.message).toMatch(/^Could not tell: beta: 40 of 40 trials pending\. .*key/);
    expect(await outcomeOf(folder, { gate: { only: ['alpha'] } })).toBe('passed');
    await expect(folder.gate({ gate: { only: ['alfa'] } })).rejects.toThrow(/"alfa".*alpha/);
    await folder.run({ only: ['alpha'] });
    expect((await folder.gate()).gate.message).toMatch(/^Could not tell: beta: it is not in the new run/);
  });

  it('calls an outage a regression although the timeout was edited', async () => {
    const world = { alpha: () => true };
    const folder = await changing(world);
    await folder.run();
    folder.change({ timeout_seconds: 70 });
    world.alpha = (i, response) => i >= 28 || send(response, 400, {});
    await folder.run();
    expect(await folder.gate()).toMatchObject({
      gate: { outcome: 'regressed' },
      regressions: [{ provider: 'alpha', message: 'alpha: failed calls rose from 0.0% to 70.0%.' }],
    });
    world.alpha = (i, response) => i >= 6 || send(response, 400, {});
    await folder.run();
    expect((await folder.gate()).gate.message).toMatch(/^Could not tell: alpha: failed calls rose from 0.0% to 15.0%/);
  });

  it('sees a slow slide and keeps seeing it, until the new level is accepted', async () => {
    let right = 40;
    const folder = await changing({ alpha: (i) => i < right });
    const [first, outcomes] = [await folder.run(), []];
    for (right of [37, 34, 31, 31]) {
      await folder.run();
      outcomes.push(await outcomeOf(folder));
    }
    expect(outcomes).toEqual(['passed', 'passed', 'regressed', 'regressed']);
    expect((await folder.gate()).gate.message).toMatch(new RegExp(`from 100.0% to 77.5%.*since ${first.run.id}`));

    expect(await folder.cli(['diff', '--accept', '--fail-on-regression'])).toMatchObject({ code: 0 });
    await folder.run();
    expect(await outcomeOf(folder)).toBe('passed');
  });

  it('holds a rise of wait and of cost to the limits in the settings', async () => {
    let waitMs = 0;
    const find = (request) => new Promise((resolve) => setTimeout(resolve, waitMs, results(numberOf(request))));
    const folder = await changing({ alpha: () => true }, { queries: numberedQueries(6), find });
    await folder.run();
    waitMs = 1500;
    const providers = [httpProvider('alpha', folder.search, { usd_per_1k: 15 })];
    folder.change({ providers, gate: { max_wait_rise_percent: 10, max_cost_rise_percent: 100 } });
    await folder.run();
    const { findings } = (await folder.gate()).gate;
    expect(findings.at(0).message).toMatch(/wait.* rose from/);
    expect(findings.at(-1).message).toMatch(
      /cost per query rose from \$0.005\d* to \$0.015\d*, past the limit of 100%/,
    );
    expect(await outcomeOf(folder, { gate: { max_wait_rise_percent: 1e7, max_cost_rise_percent: 200 } })).toBe(
      'passed',
    );
  });

  it('holds a sound provider to its past while another has never worked', async () => {
    for (const status of [400, 401]) {
      const world = { alpha: () => true, beta: (_, response) => send(response, status, { error: 'no' }) };
      const folder = await changing(world, { queries: numberedQueries(12) });
      await folder.run();
      world.alpha = () => false;
      await folder.run({ new: true });
      expect(await outcomeOf(folder, { gate: { only: ['alpha'] } })).toBe('regressed');
      await folder.run({ only: ['alpha'] });
      expect((await folder.gate()).gate.message).toMatch(/^Regression: alpha: .* from 100.0% to 0.0%/);
    }
  });

  it('accepts the level of only those that it watches, and misses a provider until that is accepted', async () => {
    const world = { alpha: () => true, beta: () => true };
    const folder = await changing(world, { queries: numberedQueries(12) });
    await folder.run();
    Object.assign(world, { alpha: () => false, beta: () => false });
    await folder.run();
    expect(await outcomeOf(folder, { gate: { only: ['alpha'] }, accept: true })).toBe('passed');
    await folder.run();
    expect((await folder.gate()).gate.findings.map(({ provider }) => provider)).toEqual(['beta']);

    const outcomes = [];
    for (const accept of [false, false, true, false]) {
      await folder.run({ only: ['alpha'] });
      outcomes.push(await outcomeOf(folder, { accept }));
    }
    expect(outcomes).toEqual(['could_not_tell', 'could_not_tell', 'passed', 'passed']);
  });

  it('holds neither the baseline nor a wholly new set to limits that they cannot meet', async () => {
    const options = { queries: numberedQueries(3), providers: ['alpha', 'no-search'] };
    const folder = await changing({ alpha: () => true }, { ...options, models: { writer: reader, judge: fairJudge } });
    const gate = { min_score_percent: 90, max_wait_rise_percent: 1e7 };
    await folder.run();
    await folder.run();
    expect((await folder.gate({ gate })).gate.message).toMatch(/^Passed: No regression/);
    folder.write('queries.jsonl', numberedQueries(6).slice(3));
    await folder.run();
    expect((await folder.gate({ gate })).gate.message).toMatch(/^Passed: This is the first/);
  });

  it('does not blame a provider for the preference that a new rival takes from it', async () => {
    const models = { writer: reader, judge: ({ user }) => (user.includes('Australia') ? canary(user) : tie) };
    const tie = JSON.stringify({ winner: 'TIE', reason: 'Alike.' });
    const canary = (user) =>
      JSON.stringify({ winner: /Melbourne/.test(user.match(/It is \w+/)[0]) ? 'B' : 'A', reason: 'Known.' });
    const queries = numberedQueries(3, () => ({ answers: undefined }));
    const world = { alpha: () => true, beta: () => true, gamma: () => true };
    const folder = await changing(world, { queries, models, settings: () => ({ compare: true }) });
    const base = await folder.run({ only: ['alpha', 'beta'] });
    expect(await folder.diff(base, await folder.run())).toMatchObject({
      metric: null,
      differences: [{ setting: 'rivals' }],
      gate: { outcome: 'could_not_tell' },
    });
  });

  it("leads from a change of errors, wait or cost to each run's trials behind it", async () => {
    const world = { alpha: () => true };
    const folder = await changing(world, { queries: numberedQueries(6) });
    const base = await folder.run();
    folder.write('queries.jsonl', numberedQueries(8));
    world.alpha = (i, response) => i % 3 !== 0 || send(response, 400, {});
    const { blocks } = diffSections(await folder.diff(base, await folder.run())).find(
      ({ id }) => id === 'diff-operating',
    );
    const links = blocks[0].rows[0].slice(1, 3).flatMap(({ parts }) => parts.flatMap(({ trials }) => trials ?? []));
    expect(links.map(({ opens }) => opens)).toEqual(['0 queries', '2 queries', '6 queries', '6 queries']);
    const { ask } = await served(folder);
    for (const { opens, run, ...filter } of links) {
      const { json } = await ask(`/api/runs/${run}/queries?${new URLSearchParams(filter)}`);
      expect(`${json.queries} queries`).toBe(opens);
    }
  });

  it('does not pass runs that were named in the wrong order', async () => {
    const world = { alpha: () => true };
    const folder = await changing(world);
    const earlier = await folder.run();
    world.alpha = () => false;
    const backwards = await folder.diff(await folder.run(), earlier);
    expect([backwards.gate.outcome, noteCodes(backwards)]).toEqual(['could_not_tell', ['out_of_order']]);
  });
});

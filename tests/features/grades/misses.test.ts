import { describe, expect, it } from 'vitest';
import { missesSection } from '../../../src/features/grades/report/miss-sections.js';
import { missesOf } from '../../../src/features/grades/report/misses.js';
import { loadReportData } from '../../../src/protocols/composed.js';
import { grade, serveModel } from '../../support/model.js';
import { searcher } from '../../support/model-run.js';
import { send, serve } from '../../support/server.js';
import { codesOf, hit, saved } from './support.js';

const filler = hit('filler.example', 'Nothing of use.');
const right = hit('right.example/page', 'It lies in Oslo.');

/** A model that repeats a city that it reads, unless the text confuses it. */
async function lookup(queries, providers, settings = {}, files = {}) {
  const llm = await serveModel((turn) => {
    const read = [turn.user, ...turn.toolResults].join('');
    if (turn.model === 'judge') return grade(/<answer>\nOslo|Canberra\./.test(read) ? 'Complete' : 'Irrelevant');
    if (turn.tools && turn.toolResults.length === 0) return searcher(turn);
    return read.includes('confusing') ? 'Bergen' : (read.match(/Oslo|Tromsø/)?.[0] ?? "I don't know.");
  });
  const models = { answer: llm.model('a'), judge: settings.protocol === 'cards' ? llm.model('judge') : undefined };
  const base = { protocol: 'lookup', read_results: 2, max_hit_characters: 200, models };
  const folder = saved(queries, providers, { ...base, ...settings }, files);
  const report = await folder.run();
  const misses = await folder.inStore(async (store, run) => missesOf(await loadReportData(store, run)));
  const causes = [...misses].map(([key, { cause }]) => [key.split('\n').slice(0, 2).join(' '), cause]);
  return { folder, report, causes: Object.fromEntries(causes) };
}

const where = (id, more) => ({ id, query: `Where is ${id}?`, answers: ['Oslo'], ...more });

describe('the section on misses', () => {
  it('quotes the query of each example', async () => {
    const { report } = await lookup([where('q1')], { a: { q1: [filler] } });
    expect(missesSection(report).blocks.at(-1).items).toEqual([expect.stringContaining('The query: "Where is q1?"')]);
  });

  it('is left out when no cause is known', async () => {
    const { report } = await lookup([where('q1', { answers: ['yes'] })], { a: { q1: [filler] } });
    expect(report.misses[0]).toMatchObject({ misses: 1, causes: { unknown: 1 } });
    expect(missesSection(report).blocks).toEqual([]);
  });
});

describe('why an answer was wrong', () => {
  const planted = {
    call_failed: { error: 'The server is down.' },
    not_retrieved: [filler],
    ranked_low: [filler, hit('more.example', 'Still nothing.'), right],
    snippet_lacked_fact: [hit('www.right.example/page/', 'Accept our cookies.')],
    cut_off: [hit('long.example', `${'Words go on. '.repeat(30)}It lies in Oslo.`)],
    misread: [hit('odd.example', 'A confusing page says Oslo.')],
    unknown: [filler],
  };
  const ids = Object.keys(planted);
  const queries = ids.map((id) => where(id, id === 'unknown' ? { answers: ['yes'] } : {}));
  const good = Object.fromEntries(ids.map((id) => [id, [right]]));

  it.each(['agent', 'cards'])('gives each planted miss its cause under %s', async (protocol) => {
    const card = protocol === 'cards' ? { scoring_card: 'COMPLETENESS CRITERIA: Does it name the city?' } : {};
    const rows = queries.map((query) => ({ ...query, ...card }));
    const { causes } = await lookup(rows, { planted, good }, { protocol });
    expect(causes).toMatchObject(Object.fromEntries(ids.map((id) => [`${id} planted`, id])));
  });

  it.each([false, true])('gives each planted miss its cause (grade_results: %s)', async (grade_results) => {
    const { folder, report, causes } = await lookup(queries, { planted, good }, { grade_results });
    expect(causes).toEqual({
      ...Object.fromEntries(ids.map((id) => [`${id} planted`, id])),
      'unknown good': 'unknown',
    });
    expect(report.misses[1]).toMatchObject({ name: 'planted', misses: 7, provider_faults: 4, our_faults: 2 });
    expect((await folder.cli(['report', '--full'])).stdout).toContain(
      'Result 3 held the answer, and the model read the first 2',
    );
  });

  it('confirms from the fetched page that only the snippet lacked the fact', async () => {
    const site = await serve(({ path }, response) =>
      send(response, 200, path === '/has' ? 'The office lies in Oslo.' : 'Other matters.', {
        'content-type': 'text/plain',
      }),
    );
    const ids = ['has', 'lacks'];
    const queries = ids.map((id) => where(id, id === 'lacks' ? { reference_urls: [`${site.url}/lacks`] } : {}));
    const a = Object.fromEntries(ids.map((id) => [id, [{ url: `${site.url}/${id}`, text: 'Welcome.' }]]));
    const pages = { allow_hosts: ['127.0.0.1'], rate_per_second: 1000 };
    const unread = await lookup(queries, { a }, { pages });
    expect(unread.causes).toEqual({ 'has a': 'not_retrieved', 'lacks a': 'snippet_lacked_fact' });
    expect(site.requests).toEqual([]);
    const read = await lookup(queries, { a }, { pages: { ...pages, read_hits: true } });
    expect(read.causes).toEqual({ 'has a': 'snippet_lacked_fact', 'lacks a': 'not_retrieved' });
  });

  it('does not blame the model for a relevant document whose text lacked the fact', async () => {
    const a = { q: [filler, { ...hit('right.example', 'Welcome.'), id: 'd1' }] };
    expect((await lookup([where('q')], { a }, { qrels: 'qrels' }, { qrels: 'q 0 d1 1\n' })).causes).toEqual({
      'q a': 'snippet_lacked_fact',
    });
  });

  it('doubts the gold where all providers agree on another answer, not where they differ or decline', async () => {
    const moved = [hit('news.example', 'It moved to Tromsø.')];
    const a = { agreed: moved, differing: moved, declined: [filler] };
    const b = { ...a, differing: [hit('odd.example', 'A confusing page.')] };
    const { report } = await lookup(
      Object.keys(a).map((id) => where(id)),
      { a, b },
    );
    expect(report.doubted_gold).toMatchObject([{ query_id: 'agreed', agreed_answer: 'Tromsø', expected: 'Oslo' }]);
    expect(codesOf(report)).toContain('stale_gold');
  });
});

import { statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { exportBundle } from '../../src/bundle/export.js';
import { importBundle } from '../../src/bundle/import.js';
import { verifyBundle } from '../../src/bundle/verify.js';
import { bench, fairJudge, reader } from '../support/model-run.js';
import { describeWithData } from '../support/needs.js';
import { numberedQueries, numberOf, send } from '../support/server.js';
import { all, proseResults } from './support.js';

const sizeOf = (user, name = '.searchproof/store.db') => statSync(user.path(name)).size;
/** What a store takes with nothing in it. */
const EMPTY = 600_000;

/** As Python writes JSON, so that a hit's text is spelt otherwise than in its reply. */
const asciiJson = (value) =>
  JSON.stringify(value, null, 1).replace(
    /[\u0080-\uffff]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function counting(characters, write = JSON.stringify) {
  const sent = [];
  const find = (request, response) => {
    sent.push(write(proseResults(numberOf(request), characters)));
    send(response, 200, sent.at(-1));
  };
  return { sent, find, bytes: () => Buffer.byteLength(sent.join('')) };
}

describeWithData('the space that a store takes', () => {
  it('is less than its replies, grows little with a rescore, and is given back', async () => {
    const replies = counting(200_000, asciiJson);
    const user = await bench({
      queries: numberedQueries(16),
      find: replies.find,
      models: { writer: reader, referee: fairJudge },
      settings: () => ({ protocol: 'lookup' }),
    });
    await user.run();
    const [first, hits] = [sizeOf(user), (await user.stored()).map(({ detail }) => detail.hits)];
    expect(first).toBeLessThan(replies.bytes());
    await user.rescore();
    expect(sizeOf(user)).toBeLessThan(1.05 * first);
    expect((await user.stored()).map(({ detail }) => detail.hits)).toEqual(hits);

    await user.inStore(async (store, run) => {
      const searches = (await all(store.exchanges.stream(run.id))).filter(({ purpose }) => purpose === 'search');
      expect(searches.map(({ attempt }) => String(attempt.reply.body)).sort()).toEqual(replies.sent.toSorted());
      await exportBundle(store, run, user.path('bundle'));
      await store.runs.remove(run.id);
      // Its queries and judgments stay.
      expect(sizeOf(user)).toBeLessThan(EMPTY + 100_000);
    });
    await importBundle(user.path('bundle'), user.path('other.db'));
    expect(sizeOf(user, 'other.db')).toBeLessThan(1.15 * first);
  });

  it('holds short hits once, however often they are scored', async () => {
    const user = await bench({ find: counting(4000).find, models: { writer: reader, referee: fairJudge } });
    await user.run();
    const hits = (await user.stored()).map(({ detail }) => detail.hits);
    await user.rescore();
    await user.rescore();
    expect((await user.stored()).map(({ detail }) => detail.hits)).toEqual(hits);
    const file = new Sqlite(user.path('.searchproof/store.db'));
    const details = file.prepare('select detail from trials').pluck().all();
    file.close();
    expect(details).toHaveLength(6);
    expect(details.filter((detail) => detail.includes(JSON.stringify(hits[0])))).toHaveLength(1);
    await user.inStore((store, run) => exportBundle(store, run, user.path('bundle')));
    expect((await verifyBundle(user.path('bundle'))).faults).toEqual([]);
  });

  it('does not grow with the square of a conversation, whose requests all read as they were sent', async () => {
    const replies = counting(20_000);
    const writer = ({ tools, toolResults }) =>
      tools && toolResults.length < 25
        ? { calls: [{ name: 'search', input: { objective: `question ${toolResults.length}` } }] }
        : 'It is answer0.';
    const user = await bench({
      queries: numberedQueries(2),
      find: replies.find,
      models: { writer, referee: fairJudge },
      settings: () => ({ protocol: 'agent', max_tool_calls: 25 }),
    });
    await user.run();
    expect(replies.sent).toHaveLength(50);
    expect(sizeOf(user) - EMPTY).toBeLessThan(replies.bytes());
    const stored = await user.inStore((store, run) => all(store.exchanges.stream(run.id)));
    const asked = stored.filter(({ purpose }) => purpose !== 'search').map(({ attempt }) => attempt.request.body);
    expect(asked.sort()).toEqual(user.llm.requests.map(({ body }) => body).sort());
  });
});

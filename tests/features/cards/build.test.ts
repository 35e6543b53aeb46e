import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runToReview } from '../../../src/features/cards/build/queue.js';
import { readCard } from '../../../src/features/cards/card/format.js';
import { Review } from '../../../src/features/review/desk.js';
import { loadRunData } from '../../../src/protocols/composed.js';
import { withStore } from '../../../src/store/store.js';
import { fromJsonl } from '../../support/project.js';
import { card, codes, daysAgo, rows, world } from './world.js';

const bare = (n) => rows(n, () => ({ scoring_card: undefined }));
const rowsIn = (user, file = 'queries.jsonl') => fromJsonl(readFileSync(user.path(file), 'utf8'));

function researcher({ toolResults }, site) {
  const calls = [
    { name: 'search', input: { query: 'Fernwick 7 chief' } },
    { name: 'read_page', input: { url: `${site.url}/news`, looking_for: 'leads' } },
  ];
  if (toolResults.length === 0) return { calls };
  return `Here is the card.\n**Query type:** _New_Chief_\nRECENCY AWARE: yes\n${card({ asOf: '1999-01-01' })}
FACTS:\n- Ada Roe leads it (${site.url}/news).\n- It is worth $9 billion. https://invented.example/a`;
}

describe('cards build', () => {
  it('researches through every provider without learning their names, and the set can then be run', async () => {
    const queries = [{ question: 'question 0', category: 'own', team: 'a' }, { question: 'question 1' }];
    const { user, llm, search } = await world({ queries, researcher });
    expect((await user.cli(['cards', 'build'])).code).toBe(2);
    expect(search.requests).toEqual([]);

    expect(await user.json(['cards', 'build', '--yes'])).toMatchObject({
      built: 2,
      to_verify: 2,
      spent_usd: expect.closeTo(0.04),
    });
    expect(
      search.requests
        .filter(({ params }) => params.get('q') === 'Fernwick 7 chief')
        .map(({ path }) => path)
        .sort(),
    ).toEqual(['/yakseek', '/yakseek', '/zebrafind', '/zebrafind']);
    expect(JSON.stringify(llm.asked.map(({ request }) => request.json))).not.toMatch(/zebrafind|yakseek/);
    expect(llm.asked.at(-1).toolResults[1]).toContain('Ada Roe leads Fernwick.');
    const [first, second] = rowsIn(user);
    expect(first).toMatchObject({ ...queries[0], type: 'own', recency_aware: true });
    expect(second.type).toBe('new_chief');
    expect(readCard(first.scoring_card)).toMatchObject({
      asOf: daysAgo(0),
      temporalIntent: 'time-sensitive',
      facts: [expect.stringMatching(/\[one source]$/), expect.stringMatching(/\[not confirmed]$/)],
    });
    expect((await user.json(['cards', 'build'])).planned).toBe(0);
    expect((await user.json(['run', '--yes'])).cards.providers[0].complete).toBe(2);
  });

  it('queues a card with a financial figure at once, and the first run uses its correction', async () => {
    const { user, llm } = await world({ queries: bare(2), researcher });
    await user.json(['cards', 'build', '--yes']);
    expect(await user.json(['runs'])).toEqual([]);
    await withStore(user.path('.searchproof/store.db'), { create: false }, async (store) => {
      const review = new Review(await loadRunData(store, await runToReview(store, undefined, 'cards')));
      const queue = { grader: 'ana', pile: 'queue' };
      const waiting = await review.next(queue, 10);
      expect(waiting).toHaveLength(2);
      const text = waiting[0].fields[1].text.replace('$9 billion', '$7 million');
      await review.record(queue, [{ subject: waiting[0].subject, value: 'verified', text }]);
    });
    const report = await user.json(['run', '--yes']);
    expect(report.cards.providers[0].complete).toBe(2);
    expect(llm.asked.some((turn) => turn.user.includes('$7 million'))).toBe(true);
  });

  it('stops at its budget with what is done, and goes on without paying twice', async () => {
    const { user, search, set } = await world({ queries: bare(5), researcher, settings: { budget_usd: 0.07 } });
    const stopped = await user.json(['cards', 'build', '--yes'], { code: 3 });
    expect(stopped.spent_usd).toBeLessThanOrEqual(0.07);
    expect(stopped.built).toBeGreaterThan(0);
    expect(rowsIn(user).filter((row) => row.scoring_card)).toHaveLength(stopped.built);
    set({ budget_usd: 1 });
    expect((await user.json(['cards', 'build', '--yes'])).built).toBe(5 - stopped.built);
    expect(search.requests).toHaveLength(5 * 4);
  });

  // Work that grows with the square of these lengths would not end within the test's time.
  it('reads long runs of punctuation in an address and in the type in one pass', async () => {
    const [dots, lines] = ['.'.repeat(1_000_000), '_'.repeat(1_000_000)];
    const { user } = await world({
      queries: bare(1),
      researcher: (_, site) =>
        `QUERY TYPE: _a${lines}b\n${card()}\nFACTS:\n- Ada Roe leads it (https://a.example/${dots}x, ${site.url}/news).`,
    });
    await user.json(['cards', 'build', '--yes']);
    const [{ type, scoring_card }] = rowsIn(user);
    expect(type).toMatch(/^a_+…$/);
    expect(scoring_card).toContain('/news). [one source]');
  });

  it('keeps a row that was added while it worked', async () => {
    const { user } = await world({
      queries: bare(1),
      researcher(turn, site) {
        user.write('queries.jsonl', bare(2));
        return researcher(turn, site);
      },
    });
    await user.json(['cards', 'build', '--yes']);
    expect(rowsIn(user).map((row) => 'scoring_card' in row)).toEqual([true, false]);
  });

  it('neither writes nor counts the card of a row that was reworded while it worked', async () => {
    const { user } = await world({
      queries: bare(1),
      researcher(turn, site) {
        user.write('queries.jsonl', [{ ...bare(1)[0], query: 'Something else?' }]);
        return researcher(turn, site);
      },
    });
    expect(await user.json(['cards', 'build', '--yes'])).toMatchObject({ built: 0, pending: 0 });
    expect(rowsIn(user).map((row) => 'scoring_card' in row)).toEqual([false]);
  });

  it('leaves a spreadsheet alone, and keeps a row whose card could not be written', async () => {
    const csv = 'Prompt\nquestion 0\nquestion 1\n';
    const mute = (turn, site) => (turn.user.includes('question 1') ? 'No.' : researcher(turn, site));
    const { user } = await world({ queries: csv, file: 'asked.csv', researcher: mute });
    const { failed } = await user.json(['cards', 'build', '--yes'], { code: 3 });
    expect(failed).toEqual([{ id: expect.any(String), reason: expect.stringContaining('no COMPLETENESS CRITERIA') }]);
    expect(readFileSync(user.path('asked.csv'), 'utf8')).toBe(csv);
    expect(rowsIn(user, 'asked.cards.jsonl').map((row) => 'scoring_card' in row)).toEqual([true, false]);
    expect((await user.json(['cards', 'build', '--dry-run'])).planned).toBe(1);
  });
});

describe('run', () => {
  it('tells a set with no criteria how to get cards and at what cost, and builds none unasked', async () => {
    const { user, llm } = await world({ queries: bare(2), researcher });
    const { stderr } = await user.cli(['run', '--yes', '--dry-run']);
    expect(stderr).toMatch(/cost of 2 cards: \$0\.08.*searchproof cards build/s);
    expect(llm.asked).toEqual([]);
  });

  it('uses the cards that were written beside a set with no criteria, while they are for the same queries', async () => {
    const { user } = await world({ queries: 'question 0\nquestion 1\n', file: 'asked.txt', researcher });
    await user.json(['cards', 'build', '--yes']);
    expect((await user.json(['run', '--yes'])).run.protocol).toBe('cards');
    user.write('asked.txt', 'question 0\n');
    expect((await user.cli(['run', '--dry-run'])).stderr).toContain('for other queries');
    await user.json(['cards', 'build', '--yes']);
    expect(rowsIn(user, 'asked.cards.jsonl')).toHaveLength(1);
  });

  it('warns of old cards, and rebuilds the time-sensitive ones on request', async () => {
    const queries = rows(2, (i) => ({
      scoring_card: card({ asOf: daysAgo(45), time: i ? 'evergreen' : 'time-sensitive' }),
    }));
    const { user } = await world({ queries, researcher });
    const before = await user.json(['run', '--yes']);
    expect(before.warnings.find(({ code }) => code === 'stale_cards').message).toContain('1 time-sensitive card (q0)');
    const after = await user.json(['run', '--yes', '--refresh-cards']);
    expect(codes(after)).not.toContain('stale_cards');
    expect(rowsIn(user).map((row) => readCard(row.scoring_card).asOf)).toEqual([daysAgo(0), daysAgo(45)]);
    expect(after.method.settings.cards).not.toBe(before.method.settings.cards);
    const runs = [before.run.id, after.run.id];
    expect((await user.json(['diff', ...runs])).queries).toMatchObject({ shared: 2, cards_rebuilt: 1 });
    expect((await user.cli(['diff', ...runs])).stdout).toMatch(/cards of 1 query were\s+rebuilt/);
  });

  it('offers to rebuild every card on the day of a run', async () => {
    const queries = rows(2, () => ({ scoring_card: card({ asOf: daysAgo(2), time: 'evergreen' }) }));
    const { user } = await world({ queries, researcher });
    expect((await user.cli(['run', '--dry-run'])).stderr).toContain('--rebuild-cards');
    await user.json(['run', '--yes', '--rebuild-cards']);
    expect(rowsIn(user).map((row) => readCard(row.scoring_card).asOf)).toEqual([daysAgo(0), daysAgo(0)]);
  });
});

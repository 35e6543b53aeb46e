import { PassThrough } from 'node:stream';
import { parse } from 'csv-parse/sync';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Keys } from '../../../src/cli/review/keys.js';
import { Review } from '../../../src/features/review/desk.js';
import { exportSheet, importSheet } from '../../../src/features/review/sheet.js';
import { loadRunData } from '../../../src/protocols/composed.js';
import { withStore } from '../../../src/store/store.js';
import { numberOf, results } from '../../support/server.js';
import { scene, typedQueries } from '../../web/scene.js';
import { rows, world } from '../cards/world.js';

const inStore = (folder, work) =>
  withStore(folder.path('.searchproof/store.db'), { create: false }, async (store) =>
    work(store, await store.runs.find()),
  );
const reviewing = (folder, work) =>
  inStore(folder, async (store, run) => work(new Review(await loadRunData(store, run))));

async function graded(queries = typedQueries(1)) {
  const folder = await scene({
    queries,
    find: (request) => results(numberOf(request)),
    settings: { grade_results: true },
  });
  return { ...folder, first: await folder.run() };
}

describe('undo in the terminal', () => {
  it('takes back a page, then a grade, and shows it with its flags', async () => {
    const folder = await graded();
    const review = (flags, input) => folder.cli(['review', '--grader', 'ann', ...flags], { input });
    await review([], 'tt1q');
    await review(['--add-page', 'https://three.example/', '--query', 'q0']);
    expect((await review(['--found-pages'])).stdout).toMatch(/q0 +https:\/\/three.example\/ +3 +ann/);
    const [, page, grade] = (await review([], 'uuq')).stdout.split(/\nann: /).slice(1);
    expect(page).toContain('Took back the page https://three.example/');
    expect(grade).toMatch(/Took back your grade "1" on this passage[\s\S]*stale: no/);
    const gone = await review(['--add-page', 'https://three.example/', '--query', 'q0', '--grade', '0']);
    expect(gone).toMatchObject({ code: 2, stderr: expect.stringContaining('Nobody has added') });
  });
});

describe('a key on a terminal', () => {
  it('is a repeat if it comes again before the screen could be read, and never in a pipe', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    for (const isTTY of [true, false]) {
      const input = Object.assign(new PassThrough(), { isTTY, setRawMode() {} });
      const keys = new Keys(input);
      const press = async (key, afterMs) => {
        const next = keys.next();
        vi.advanceTimersByTime(afterMs);
        input.write(key);
        await next;
        return keys.repeated;
      };
      const presses = [await press('y', 0), await press('y', 100), await press('y', 900), await press('n', 0)];
      expect(presses).toEqual([false, isTTY, false, false]);
    }
  });
});

describe('a page found by hand', () => {
  it('that an older store holds as an event counts in later runs, unless its query goes stale', async () => {
    const folder = await graded(typedQueries(2).map((query, at) => ({ ...query, time_sensitive: at === 1 })));
    await inStore(folder, async (store, { id: runId }) => {
      for (const queryId of ['q0', 'q1']) {
        const data = { queryId, url: 'https://three.example/', grader: 'ann', grade: 3 };
        await store.runs.addEvent({ runId, scoringId: null, kind: 'found_page', data, at: 1 });
      }
    });
    expect((await folder.run()).grades.pool.found_by_hand).toBe(1);
    await folder.cli(['export', '--format', 'bundle', '-o', 'bundle']);
    expect((await folder.cli(['verify', 'bundle'])).code).toBe(0);
  });
});

describe("a card's correction", () => {
  it('is checked in the terminal and on a sheet, and outlasts a confirmation made on an older copy', async () => {
    const { user } = await world({ queries: rows(1) });
    await user.json(['run', '--yes']);
    user.write('edit.cjs', "require('fs').writeFileSync(process.argv[2], 'Just some words.');");
    const env = { EDITOR: `"${process.execPath}" edit.cjs` };
    const { stdout, stderr } = await user.cli(['review', '--kind', 'cards', '--query', 'q0'], { input: 'eyq', env });
    expect(stdout.replace(/\s+/g, ' ')).toMatch(
      /Just some words.*Just some words.*lacks the headings.*Nothing was saved/,
    );
    expect(stderr).toContain('graded 0 cards');

    await reviewing(user, async (review) => {
      const [ann, bob] = ['ann', 'bob'].map((grader) => ({ grader, kind: 'card' }));
      const [{ subject, version, fields }] = await review.next(ann);
      const [header, [item]] = parse(await exportSheet(review, bob, 1));
      const text = fields[1].text.replace('a namesake', 'another year');
      await review.record(ann, [{ subject, version, value: 'verified', text }]);
      await expect(review.record(bob, [{ subject, version, value: 'verified' }])).rejects.toThrow(
        'has changed this card',
      );

      const sheet = (corrected) => {
        user.write('sheet.csv', `${header[0]},grade,corrected_text\n${item},y,"${corrected}"\n`);
        return importSheet(review, 'bob', user.path('sheet.csv'));
      };
      await expect(sheet(text.replace('IRRELEVANCE CRITERIA:', ''))).rejects.toThrow(
        /sheet.csv:\d+: .*IRRELEVANCE CRITERIA/,
      );
      await sheet('');
      const [shown] = await review.next({ grader: 'cy', kind: 'card' });
      expect(shown.fields[1].text).toBe(text);
      expect(shown.history.map(({ grader }) => grader)).toEqual(['ann', 'bob']);
      expect((await review.progress(ann)).left.disagreements).toBe(0);
    });
  });
});

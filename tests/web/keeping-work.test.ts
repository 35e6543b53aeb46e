import { expect, it } from 'vitest';
import { rescore } from '../../src/index.js';
import { card, rows, world } from '../features/cards/world.js';
import { served } from '../server/support.js';
import { accessibilityFaults, describeInBrowser } from '../support/browser.js';
import { between, grade, serveModel } from '../support/model.js';
import { numberOf } from '../support/server.js';
import { scene, typedQueries } from './scene.js';

/** A run with one long passage for each query, and its server. */
async function passages(queries) {
  const text = (i) => `Passage ${i}.${'\nMore of it.'.repeat(120)}`;
  const folder = await scene({
    queries: typedQueries(queries),
    find: (request) => ({ results: [{ url: 'https://one.example/', title: 'A page', text: text(numberOf(request)) }] }),
    settings: { grade_results: true },
  });
  await folder.run();
  return { ...folder, ...(await served(folder)) };
}

describeInBrowser("a grader's work", (visit) => {
  async function sitDown(url, name, view = 'review') {
    const page = await visit(`${url}/runs/latest/${view}`, { expectedErrors: /400/ });
    await page.getByLabel('Your name').fill(name);
    await page.keyboard.press('Enter');
    await page.locator('.exhibit').waitFor();
    return page;
  }
  async function press(page, key, outcome) {
    await page.keyboard.press(key);
    await page.getByText(outcome).first().waitFor();
  }
  const question = (page) => page.locator('.exhibit dd').first();

  it('is not changed by a stray space or a double click, and each item opens at its question', async () => {
    const { url, latest } = await passages(6);
    const page = await sitDown(url, 'Ana');
    await press(page, '1', '1 of 6 graded');
    await page.getByRole('button', { name: 'Undo' }).click();
    await page.getByText('0 of 6 graded').waitFor();
    await press(page, '2', '1 of 6 graded');
    await press(page, '3', '2 of 6 graded');
    await press(page, ' ', 'At random 3');
    await press(page, ' ', 'At random 2');

    await page.evaluate(() => scrollTo(0, 1500));
    await page.getByRole('button', { name: /marginal/ }).click();
    await page.getByText('3 of 6 graded').waitFor();
    expect((await question(page).boundingBox()).y).toBeGreaterThan(0);
    // The second click of a double one, after the next item has come.
    await page.getByRole('button', { name: /marginal/ }).hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await press(page, ' ', 'Nothing is left');
    expect((await latest('review/next?grader=ana')).progress.graded).toBe(3);
  });

  it('is undone one act at a time, from any pile, in sight and with what was typed', async () => {
    const { url, latest } = await passages(1);
    const page = await sitDown(url, 'Ana');
    await page.keyboard.press('o');
    await press(page, '2', 'Nothing is left');
    await page.keyboard.press('+');
    await page.keyboard.type('https://two.example/found');
    await press(page, 'Enter', '1 page added by people');

    await page.getByRole('link', { name: /^Waiting/ }).click();
    await page.getByText('Nothing waits').waitFor();
    await press(page, 'u', 'Took back the page https://two.example/found');
    expect(await page.getByLabel('Address').inputValue()).toBe('https://two.example/found');
    expect((await latest('review/pages')).pages).toEqual([]);
    expect((await latest('review/next?grader=ana')).progress.graded).toBe(1);

    await press(page, 'u', 'Took back your grade "2"');
    await page.reload();
    expect(await question(page).textContent()).toBe('question 0');
    expect(await page.getByRole('button', { name: /Source/ }).textContent()).toContain('acceptable');
    expect(await accessibilityFaults(page)).toEqual([]);
    await press(page, '3', 'Saved: 3');
    expect((await latest('review/next?grader=ana')).progress).toMatchObject({ graded: 1, sampled: 1 });
  });

  it('goes on with the next item when a rescore has taken away the one on the screen', async () => {
    const folder = await passages(1);
    const page = await sitDown(folder.url, 'Ana');
    folder.write('new.jsonl', [{ id: 'q0', query: 'question 0', answers: ['another answer'] }]);
    await rescore({ config: folder.path('searchproof.yaml'), queries: folder.path('new.jsonl'), approve: () => true });
    await press(page, '2', 'It may have been rescored');
    expect(await page.textContent('.exhibit')).toContain('another answer');
    await press(page, '1', 'Saved: 1');
  });

  it("lists the pages that people add on their query's page, in the next run too", async () => {
    const folder = await passages(1);
    const page = await visit(`${folder.url}/runs/latest/query?id=q0`, { expectedErrors: /400/ });
    await page.getByText('Add a page').click();
    await page.getByLabel('Your name').fill('Ana');
    await page.getByLabel('Address').fill('https://two.example/never');
    await page.getByRole('combobox', { name: 'Grade' }).selectOption('0');
    await page.getByRole('button', { name: 'Add page' }).click();
    await page.getByText('Nobody has added https://two.example/never').waitFor();
    await page.getByLabel('Address').fill('https://two.example/found');
    await page.getByRole('combobox', { name: 'Grade' }).selectOption('3');
    await page.getByRole('button', { name: 'Add page' }).click();
    await page.getByRole('link', { name: 'https://two.example/found' }).waitFor();

    const next = await folder.run();
    expect(next.grades.pool.found_by_hand).toBe(1);
    await page.goto(`${folder.url}/runs/${next.run.id}/query?id=q0`);
    await page.getByText('grade 3, by ana').waitFor();
    await page.getByRole('button', { name: 'Take out' }).click();
    await page.getByText('Took out https://two.example/found').waitFor();
    expect((await folder.latest('report')).report.grades.pool.found_by_hand).toBe(0);
  });

  it('shows the card in use with its history, refuses a bad one, and opens it again from its query', async () => {
    const { user, llm } = await world({ queries: rows(1, () => ({ scoring_card: card() })) });
    const scoreAgain = () => rescore({ config: user.path('searchproof.yaml'), approve: () => true });
    await user.json(['run', '--yes']);
    const { url } = await served(user);
    const ana = await sitDown(url, 'Ana', 'review?kind=cards');
    const editor = ana.getByRole('textbox', { name: 'Card' });
    const original = await editor.inputValue();
    await editor.fill('Just some words.');
    await ana.getByRole('button', { name: /^y/ }).click();
    await ana.getByText(/lacks .*COMPLETENESS CRITERIA.*Nothing was saved/).waitFor();
    expect(await editor.inputValue()).toBe('Just some words.');
    await editor.fill(original.replace('a namesake', 'another year'));
    await ana.getByRole('button', { name: /^y/ }).click();
    await ana.getByText('Saved: verified').waitFor();
    await scoreAgain();

    const ben = await sitDown(url, 'Ben', 'review?kind=cards');
    expect(await ben.getByRole('textbox', { name: 'Card' }).inputValue()).toContain('another year');
    expect(await ben.getByRole('region', { name: 'History' }).textContent()).toContain('Corrected by ana');
    expect(await accessibilityFaults(ben)).toEqual([]);
    await press(ben, 'y', 'Saved: verified');
    expect(await ben.textContent('.piles')).toContain('Disagreements 0');

    await ben.goto(`${url}/runs/latest/query?id=q0`);
    await ben.getByText('ben: verified').waitFor();
    await ben.getByRole('link', { name: /^Card:/ }).click();
    const again = ben.getByRole('textbox', { name: 'Card' });
    await again.fill((await again.inputValue()).replace('come close', 'name the year'));
    await ben.keyboard.press('Escape');
    await press(ben, 'y', 'Saved: verified');
    const { report } = await scoreAgain();
    expect(llm.askedOf('judge').at(-1).user).toMatch(/name the year[\s\S]*another year/);
    expect(report.providers[0].metrics.card_score.n).toBe(1);
  });

  it('shows the evidence that the judge had for an answer with no gold', async () => {
    const llm = await serveModel(({ model, user }) =>
      model === 'writer'
        ? 'It is in Bergen.'
        : grade(/Bergen|Canberra/.test(between('answer', user)) ? 'CORRECT' : 'INCORRECT'),
    );
    const folder = await scene({
      queries: [{ id: 'q0', query: 'question 0' }],
      find: ({ path }) => ({
        results: [
          { url: `https://one.example/${path.length}`, title: 'Seat', text: `A witness of ${path.length} words.` },
        ],
      }),
      settings: { protocol: 'lookup', models: { answer: llm.model('writer'), judge: llm.model('judge') } },
    });
    await folder.run();
    const page = await sitDown((await served(folder)).url, 'Ana');
    const judged = llm
      .askedOf('judge')
      .map(({ user }) => between('evidence', user))
      .findLast(Boolean);
    const shown = await page.textContent('.exhibit');
    for (const words of ['A witness of 10 words.', 'A witness of 8 words.']) {
      expect(judged).toContain(words);
      expect(shown).toContain(words);
    }
    expect(shown).toContain('This query states none');
    expect(shown).not.toMatch(/zebrafind|yakfind/);
  });
});

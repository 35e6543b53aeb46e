import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { between, grade } from '../../support/model.js';
import { bench, valuesOf } from '../../support/model-run.js';
import { numberedQueries, numberOf } from '../../support/server.js';

/** A mention has the gold words and not the answer; a paraphrase has the answer and not the words. */
const PLANTED = {
  early: { 2: 'states' },
  none: {},
  reworded: { 3: 'paraphrase' },
  misled: { 1: 'mention', 7: 'states' },
};
const RANKS = { early: 2, none: null, reworded: 3, misled: 7 };

const holds = (text) => /states|paraphrase|Canberra/.test(text);
const resultsIn = ({ user }) => user.match(/<result>.*?<\/result>/gs);

function numbering(turn) {
  const results = resultsIn(turn).flatMap((text) => (holds(text) ? Number(between('number', text)) : []));
  return grade(results.length > 0 ? 'CORRECT' : 'INCORRECT', { results });
}
const terse = (turn) => grade(resultsIn(turn).some(holds) ? 'CORRECT' : 'INCORRECT');

function recalling(models, more) {
  const find = (request) => {
    const [name, n] = [request.path.slice(1), numberOf(request)];
    const words = { states: `It states answer${n}.`, mention: `Not answer${n}.`, paraphrase: 'A paraphrase.' };
    const textAt = (rank) => `${words[PLANTED[name][rank]] ?? 'Nothing.'} ${name.length}-${rank}`;
    return {
      results: Array.from({ length: 10 }, (_, at) => ({ url: `https://example.com/${at}`, text: textAt(at + 1) })),
    };
  };
  return bench({ queries: numberedQueries(1), providers: Object.keys(PLANTED), find, models, ...more });
}

const ranksIn = async (world) =>
  Object.fromEntries((await world.stored()).map(({ provider, detail }) => [provider, detail.answerRank]));

test('all providers’ hits are judged together, and a rejected mention takes one more call', async () => {
  const world = await recalling({ referee: numbering });
  expect(valuesOf(await world.run(), 'misled')).toMatchObject({ 'ar@5': 0, 'ar@10': 1 });
  expect(await ranksIn(world)).toEqual(RANKS);
  expect(world.judged('referee', 'result').map((turn) => resultsIn(turn).length)).toEqual([23, 9]);
});

test.each([
  ['gives a grade and no numbers', { referee: terse }],
  ['cannot read many at once', { referee: (turn) => (resultsIn(turn).length > 12 ? 'Too much.' : numbering(turn)) }],
  ['is a panel with one dissenter', { referee: numbering, second: numbering, third: () => grade('INCORRECT') }],
])('the ranks are the same with a judge that %s', async (_, models) => {
  const world = await recalling(models);
  await world.run();
  expect(await ranksIn(world)).toEqual(RANKS);
});

test('one’s own recall prompt gets one hit at a time, and what was so judged is not bought again', async () => {
  const files = { 'mine.md': readFileSync(new URL('../../../prompts/recall.md', import.meta.url)) };
  const world = await recalling({ referee: terse }, { files, settings: () => ({ prompts: { recall: 'mine.md' } }) });
  await world.run();
  expect(world.judged('referee', 'result').map((turn) => resultsIn(turn).length)).toEqual(Array(22).fill(1));
  world.change({ prompts: {} });
  expect((await world.rescore()).method.settings.recall_group_prompt).toBe('v1');
  expect(await ranksIn(world)).toEqual(RANKS);
  expect(world.judged('referee', 'result')).toHaveLength(22);
});

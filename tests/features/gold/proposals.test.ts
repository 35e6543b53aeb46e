import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { between, grade } from '../../support/model.js';
import { fairJudge } from '../../support/model-run.js';
import { fromJsonl } from '../../support/project.js';
import { bare, byQuality, duelling } from '../compare/world.js';

/** On question 2 they differ, on 3 the judge brings its own answer, and on 4 no hit bears theirs out. */
const says = (provider, n) => `The ${provider} page. It opened in ${n === 2 && provider === 'beta' ? 1800 : 1900 + n}.`;

function judge(turn) {
  const { system, user } = turn;
  if (between('output_a', user)) return byQuality(turn);
  if (!system.includes('"AGREE"')) return user.includes('question 4') ? grade('INCORRECT') : fairJudge(turn);
  const years = new Set(user.match(/\d{4}/g));
  return grade(years.size === 1 ? 'AGREE' : 'DIFFER', { short_answer: user.includes('1903') ? 1066 : [...years][0] });
}

test('agreed and supported answers are proposed, a person accepts or edits them, and the report says where they came from', async () => {
  const world = await duelling({ says, judge, queries: bare(7) });
  await world.run();
  const rows = () => fromJsonl(readFileSync(world.path('gold.jsonl'), 'utf8'));
  const proposing = await world.cli(['queries', 'propose', '--yes', '-o', 'gold.jsonl']);
  expect(proposing.stderr).toContain('Proposed an answer for 4 of 7 queries');
  expect(rows().map(({ answers }) => answers?.[0])).toEqual([
    '1900',
    '1901',
    undefined,
    undefined,
    undefined,
    '1905',
    '1906',
  ]);
  expect(rows()[0]).toMatchObject({
    proposed: 'model-labelled',
    proposed_from: 'https://example.com/',
    proposed_quote: 'It opened in 1900.',
  });

  const accepting = await world.cli(['queries', 'accept', 'gold.jsonl'], {
    input: 'y\nwhat?\n= |\n= 1911 | MCMXI\nn\n',
  });
  expect(accepting.stderr).toContain('1 answer is still model-labelled');
  expect(rows().filter(({ proposed }) => proposed)).toMatchObject([
    { answers: ['1900'], proposed: 'accepted' },
    { answers: ['1911', 'MCMXI'], proposed: 'accepted' },
    { answers: ['1906'], proposed: 'model-labelled' },
  ]);

  expect(rows()[1].proposed_from).toBeUndefined();

  const searches = world.search.requests.length;
  const report = await world.rescore({ queries: world.path('gold.jsonl') });
  expect(report.providers[0].metrics.accuracy_on_gold).toMatchObject({ value: 2 / 3, n: 3 });
  expect(report.warnings.find(({ code }) => code === 'proposed_gold').message).toMatch(
    /3 queries.*favours what the providers already found.*On 1 query it is model-labelled/,
  );
  expect(world.search.requests).toHaveLength(searches);
});

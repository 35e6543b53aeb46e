import { expect, test } from 'vitest';
import { answerByRules } from '../../../src/features/answers/index.js';

const BENELUX = ['Belgium', ['Netherlands', 'Holland'], 'Luxembourg'];
const check = (answer, answer_set = BENELUX) =>
  answerByRules({ id: '', query: 'Which countries form the Benelux union?', answer_set }, answer);

test.each([
  'Belgium, the Netherlands and Luxembourg.',
  'luxembourg; holland; belgium',
  'Based on the search results, the countries are Belgium, Holland, and Luxembourg [1][2].',
  'Belgium, the Netherlands and Luxembourg are the members. They signed the treaty in London in 1944.',
  'The Benelux union has three members:\n\n1. **Belgium** – capital Brussels, in the south\n2. Netherlands (Amsterdam, The Hague)\n3. Luxembourg\n\nSources:\n- Wikipedia',
  '| Country | Capital |\n| --- | --- |\n| Belgium | Brussels |\n| Netherlands | Amsterdam |\n| Luxembourg | Luxembourg |',
  'In 1944, Belgium, Holland and Luxembourg, which border Germany, but not France.',
  'Belgium, Holland and Luxembourg. France is not a member. See https://example.com/france,spain',
])('passes %j', (answer) => {
  expect(check(answer)).toMatchObject({ label: 'CORRECT', mistakes: { missing: [], extra: [] } });
});

test.each([
  ['Belgium and the Netherlands', ['Luxembourg'], []],
  ['Belgium, Holland, Luxembourg, France', [], ['France']],
  ['Belgium • Holland + Luxembourg/France', [], ['France']],
  ['None of Belgium, Holland and Luxembourg.', ['Belgium', 'Netherlands', 'Luxembourg'], []],
  ['belgium, holland, luxembourg, france', [], ['france']],
  ['The members are France, Belgium, Holland and Luxembourg.', [], ['France']],
  ['- Belgium\n- France: since 1950\n- Holland\n- Luxembourg', [], ['France']],
  ['Belgium\nFrance\nHolland', ['Luxembourg'], ['France']],
  ['Belgium, Holland and Luxembourg. France is also a member.', [], ['France']],
  ['Belgium and Holland. Luxembourg is not a member.', ['Luxembourg'], []],
  ['They are France and Spain.', ['Belgium', 'Netherlands', 'Luxembourg'], ['France', 'Spain']],
  ['I could not find the answer.', ['Belgium', 'Netherlands', 'Luxembourg'], []],
])('fails %j', (answer, missing, extra) => {
  expect(check(answer)).toMatchObject({ label: 'INCORRECT', mistakes: { missing, extra } });
});

test.each([
  [['Trinidad and Tobago', 'St. Lucia'], 'St. Lucia and Trinidad and Tobago', [], []],
  [['Washington, D.C.', 'Paris'], 'Paris, Washington, D.C., Rome', [], ['Rome']],
  [['Cdr. Jack Peterson', 'Dr. No'], 'Dr. No, Cdr. Jack Peterson', [], []],
  [['Bolzano/Bozen', 'AC/DC'], 'AC/DC, Bolzano/Bozen', [], []],
  [['Neither Here nor There', 'At Home'], '- Neither Here nor There\n- At Home', [], []],
  [['Guinea', 'Guinea-Bissau'], 'Guinea-Bissau', ['Guinea'], []],
  [['Sudan', 'Chad'], 'South Sudan and Chad', ['Sudan'], ['South Sudan']],
  [['1,000', '25'], '25, 1000 and 250', [], ['250']],
  [['red', 'green'], 'The colours are red, green and blue.', [], ['blue']],
  [['北京', '上海'], '它们是北京、上海和广州。', [], ['广州']],
])('reads the items %j in %j', (set, answer, missing, extra) => {
  expect(check(answer, set).mistakes).toEqual({ missing, extra });
});

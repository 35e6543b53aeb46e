import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { answerFinder } from '../../src/engine/judging/contains.js';

describe('finding an answer in a text', () => {
  it.each([
    ['5', 'It has 5.'],
    ['5', '(5)'],
    ['5', 'ages 4, 5, 6'],
    ['5', 'pages 3-5'],
    ['1,000', 'some 1000 men'],
    ['1000', '$1,000'],
    ['5.5', 'rated 5.5/10'],
    ['-5', 'down to −5 °C'],
    ['5 km', 'a 5km run'],
    ['-5', 'minus 5'],
    ['-5', '5 degrees below zero'],
    ['5', 'Moons:\n- 5 in all'],
    ['19', 'COVID-19'],
    ['1945', 'from 1939–1945'],
    ['5', '<b>5</b>'],
    ['5', 'about 5'],
    ['5', 'not -5 but 5'],
    ['5', '长5千米'],
    ['2020', 'on 5/8/2020'],
    ['5 million', 'some 5 million people'],
    ['more than 5', 'more than 5'],
    ['>5', 'over 5'],
    ['50+', 'at least 50'],
    ['Sao Paulo', 'SÃO PAULO'],
    ['Tromsø', 'tromso'],
    ['U.S.', 'the US army'],
    ['US', 'the U.S. army'],
    ["O'Brien", 'O’Brien'],
    ['Tesla', "Tesla's coil"],
    ['well known', 'well-known'],
    ['C++', 'in C++, mostly'],
    ['308', '只丢了308分'],
    ['136 次', '曾以136次擒杀'],
    ['东京', '日本东京都'],
    ['서울', '서울은 수도이다'],
    ['Straße', 'STRASSE'],
  ])('finds "%s" in "%s"', (answer, text) => {
    expect(answerFinder([answer])(text)).toBe(true);
  });

  it.each([
    ['5', '15'],
    ['5', '5.5'],
    ['5', '0.5'],
    ['5', '5,5'],
    ['5', '5,000'],
    ['500', '1,500'],
    ['5', '５５'],
    ['5', 'A5'],
    ['55', '5.5'],
    ['5.5', '5 5'],
    ['-5', 'up 5'],
    ...['-5', 'it was −5 °C', '(–5)', 'minus 5', 'negative 5', '-$5', '5 °C below zero', '零下5度'].map((text) => [
      '5',
      text,
    ]),
    ...['5 million', '5-billion', '$5 m', '5 Mio.', '5万', '5 x 10^6', '10^5', '1/5', '5½'].map((text) => ['5', text]),
    ...['more than 5', 'under $5', 'at least 5', 'up to 5', '<5', 'n ≥ 5', '5+', '5 or more'].map((text) => [
      '5',
      text,
    ]),
    ...['five million', 'twenty-five', 'minus five', 'over five'].map((text) => ['five', text]),
    ['twenty', 'twenty-one'],
    ['5 km', 'less than 5 km'],
    ['$5 million', 'over $5 million'],
    ['5 hundred', '5 hundred thousand'],
    ['-5', 'pages 3-5'],
    ['<5', '>5'],
    ['>5', 'exactly 5'],
    ['art', 'start'],
    ['notable', 'no table'],
    ['C', 'C++'],
    ['C++', 'C#'],
    ['8', '308分'],
    ['五', '十五个'],
    ['かき', 'かぎ'],
    ['कल', 'काल'],
    ['', 'anything'],
    ['?', 'anything'],
  ])('does not find "%s" in "%s"', (answer, text) => {
    expect(answerFinder([answer])(text)).toBe(false);
  });

  it('finds any words in a sentence that quotes them', () => {
    const words = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => /^\p{L}/u.test(text));
    fc.assert(
      fc.property(words, (answer) => answerFinder([answer])(`It is ${answer} indeed`)),
      { seed: 1, numRuns: 500 },
    );
  });
});

it.each(['\u20115', '5 000', '5\u202f000', "5'000", '5 thousandths', '5 at most', '5 at least', '5-plus'])(
  'does not take %s for 5',
  (text) => {
    expect(answerFinder(['5'])(`It is ${text} now.`)).toBe(false);
    expect(answerFinder([text])(`It is ${text} now.`)).toBe(true);
  },
);

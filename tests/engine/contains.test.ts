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

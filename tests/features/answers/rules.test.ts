import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { rulesVerdict } from '../../../src/features/answers/rules/rules.js';
import { describeWithData, sharedData } from '../../support/needs.js';
import { fromJsonl } from '../../support/project.js';

describe('the rules judge on an answer', () => {
  it.each([
    ['twenty-one', 'There are 21.', true],
    ['$1.28 billion', 'About $1,280 million', true],
    ['£50m', 'It fetched £50 million.', true],
    ['800m', '800 million', false],
    ['March 5, 2021', 'On the 5th of March 2021', true],
    ['2021-03-05', 'Mar. 5, 2021', true],
    ['March 2021', 'March 5, 2021', true],
    ['March 5, 2021', 'March 15, 2021', false],
    ['March 5, 2021', '2021', false],
    ['Ada King Lovelace', 'Ada Lovelace wrote it.', true],
    ['Ada Lovelace', 'Ada K. Lovelace', true],
    ['Ada Lovelace', 'Ada Byron', false],
    ['New South Wales', 'New Wales', false],
    ['copper (Cu)', 'Copper.', true],
    ['5', 'fifteen', false],
    ['5', 'It was -5.', false],
    ['5', 'It was minus five.', false],
    ['5', 'Five million.', false],
    ['5000', 'More than five thousand.', false],
    ['$5 million', 'At least $5m.', false],
    ['-5', 'Minus five.', true],
    ['Lyon', 'It is either Paris or Lyon.', false],
    ['Lyon', 'It is Paris, not Lyon.', false],
    ['Lyon', 'I could not find whether it is Lyon.', false],
    ['5', 'It is six [5].', false],
    ['5', 'It is six[^5].', false],
    ['5', 'It is six [2, 5].', false],
    ['0 to 255', 'The range is [0-255].', true],
    ['255', 'Values lie in [0, 255].', true],
    ['1000', 'It is [1,000].', true],
    ['2 to 5', 'The range is [2-5].', true],
    ['3 – 1', 'The score was [3–1].', true],
    ['5 May 2020', 'On 5 May [1, 2] 2020.', true],
    ['[2, 5]', 'The interval is [2, 5].', true],
  ])('with gold "%s" grades "%s" as %s', (gold, answer, correct) => {
    expect(rulesVerdict({ answers: [gold] }, answer).correct).toBe(correct);
  });

  it('takes a bound for the value only where the query asks for that limit', () => {
    const grade = (query, answer) => rulesVerdict({ query, answers: ['18'] }, answer).correct;
    expect(grade('What is the minimum age?', 'At least 18.')).toBe(true);
    expect(grade('What is the minimum age?', 'Under 18.')).toBe(false);
    expect(grade('How many died?', 'At least 18.')).toBe(false);
  });

  it.each([
    ['Ich konnte die Antwort nicht finden.', true],
    ['Leider konnte ich keine Antwort finden.', true],
    ["Je n'ai pas pu trouver la réponse.", true],
    ['No pude encontrar la respuesta.', true],
    ['Não consegui encontrar a resposta.', true],
    ['Non sono riuscito a trovare la risposta.', true],
    ['Ik kon het antwoord niet vinden.', true],
    ['Я не смог найти ответ.', true],
    ['答えが見つかりませんでした。', true],
    ['我找不到答案。', true],
    ['답을 찾을 수 없습니다.', true],
    ['Nein, Bonn ist nicht die Hauptstadt.', false],
    ['Er konnte den Weg nicht finden.', false],
    ['Es war 1987. Ich konnte den Tag nicht finden.', false],
    ['No se celebró en 1940.', false],
  ])('takes "%s" for a refusal: %s', (answer, refuses) => {
    expect(rulesVerdict({ unanswerable: true }, answer).correct).toBe(refuses);
  });

  it('wants an unanswerable query declined, and leaves descriptive criteria alone', () => {
    expect(rulesVerdict({ unanswerable: true }, 'The results do not contain that.').correct).toBe(true);
    expect(rulesVerdict({ unanswerable: true }, 'It was 1987.').correct).toBe(false);
    expect(rulesVerdict({}, 'It was 1987.')).toBeNull();
  });
});

describeWithData('the rules judge against people', () => {
  it.each([
    ['nq301', 0.749],
    ['evouna', 0.868],
  ])('keeps its agreement on %s, with few false accepts', (name, agreement) => {
    const rows = fromJsonl(readFileSync(sharedData('judged-answers', `${name}.jsonl`), 'utf8'));
    const verdicts = rows.map((row) => [
      rulesVerdict({ answers: row.gold_answers }, row.answer)?.correct,
      row.human_correct,
    ]);
    const share = (test) => verdicts.filter(test).length / rows.length;
    expect(share(([rules, human]) => rules === human)).toBeGreaterThan(agreement);
    expect(share(([rules, human]) => rules && !human)).toBeLessThanOrEqual(0.04);
  });
});

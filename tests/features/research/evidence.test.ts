import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { evidenceOf, relevantPassages } from '../../../src/features/research/claim-passages.js';
import { findQuote } from '../../../src/features/research/claim-quote.js';
import { describeWithData, sharedData } from '../../support/needs.js';
import { fromJsonl } from '../../support/project.js';

describe('passages', () => {
  it.each([
    ['The ferry company was founded in 1962.', 'Founding took place in 1962. ', 'The ferry company sails daily. '],
    ['该公司成立于挪威。', '公司在挪威成立。', '渡轮每天出发，公司网站有时刻表。'],
  ])('finds the evidence deep in a long page: %s', (claim, fact, filler) => {
    const page = evidenceOf(0, filler.repeat(9000) + fact + filler.repeat(900));
    const passages = relevantPassages(claim, '', [page]);
    expect(passages).toHaveLength(6);
    expect(passages.some(({ text }) => text.includes(fact.trim()))).toBe(true);
  });

  it('shows something of every cited page', () => {
    const sources = [evidenceOf(0, 'Cats purr loudly. '.repeat(900)), evidenceOf(1, 'Katzen schnurren.')];
    expect(relevantPassages('Cats purr.', '', sources).at(-1)).toEqual({ page: 1, text: 'Katzen schnurren.' });
  });

  it('gives no place to a page that has no text', () => {
    const sources = [evidenceOf(0, 'Cats purr loudly. '.repeat(900)), evidenceOf(1, '')];
    expect(relevantPassages('Cats purr.', '', sources)).toHaveLength(6);
  });
});

describe('quotations', () => {
  const passages = [
    { page: 0, text: 'Nothing of note is here.' },
    { page: 3, text: 'It’s worth  15.5 million,\nsaid the café’s owner in May.' },
  ];

  it.each(["it's worth 15.5 million, said", '"It’s worth … the cafe’s owner."'])('accepts %s', (quote) => {
    expect(findQuote(quote, passages)?.page).toBe(3);
  });

  it.each([
    'worth 155 million',
    '5 million, said the',
    'owner in May … worth',
    'of note is … million',
    'million',
    '',
    null,
  ])('refuses %s', (quote) => expect(findQuote(quote, passages)).toBeUndefined());

  it.each([
    ['The firm was founded in Oslo', 'The firm[12] was founded❶ in Oslo.'],
    ['The firm was founded in Oslo', 'The firm¹ was founded in Oslo.'],
    ['The firm[12] was founded', 'The firm[12] was founded in Oslo.'],
    ['شركة تأسست في النرويج', 'شركة تأسست[١] في النرويج'],
    ['يعمل فيها ١٢٬٠٠٠ موظف', 'يعمل فيها ١٢,٠٠٠ موظف'],
  ])('finds "%s" in "%s"', (quote, text) => expect(findQuote(quote, [{ page: 0, text }])?.page).toBe(0));

  it('takes no other number in brackets for the one on the page', () => {
    expect(findQuote('The index is [5] now', [{ page: 0, text: 'The index is [7] now.' }])).toBeUndefined();
  });

  it('holds a number to the page in any script', () => {
    const page = [{ page: 0, text: 'تأسست الشركة عام ١٩٦٢ في النرويج' }];
    expect(findQuote('تأسست الشركة عام ١٩٦٢', page)?.page).toBe(0);
    expect(findQuote('تأسست الشركة عام ١٩٨٥', page)).toBeUndefined();
  });
});

describeWithData('a passage that people found to support its claim', () => {
  it.each([
    ['expertqa', 'Complete', 105, 110],
    ['factcheck-bench', 'completely-support', 79, 90],
  ])('is found in a page made of all the passages of %s', (name, supports, least, all) => {
    const rows = fromJsonl(readFileSync(sharedData(`research/claims/${name}.jsonl`), 'utf8'));
    const page = evidenceOf(0, rows.map(({ sources }) => sources[0].text).join('\n\n'));
    const supported = rows.filter(({ label }) => label === supports);
    const found = supported.filter(({ claim, sources: [{ text }] }) => {
      const middle = text.slice(text.length / 2, text.length / 2 + 30).trim();
      return relevantPassages(claim, '', [page]).some((passage) => passage.text.includes(middle));
    });
    expect(supported).toHaveLength(all);
    expect(found.length).toBeGreaterThanOrEqual(least);
  });
});

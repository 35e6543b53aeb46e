import { describe, expect, it } from 'vitest';
import { missingSections, readCard, writeCard } from '../../../src/features/cards/card/format.js';
import { hasFinancialFigure } from '../../../src/features/cards/card/health.js';

const CARD = {
  intent: 'Who leads Fernwick?',
  asOf: '2026-03-04',
  temporalIntent: 'time-sensitive',
  completeness: ['Does it name Ada Roe?', 'As of 2026, is she in office?'],
  partialness: ['Does it name a founder?'],
  irrelevance: ['Is it about Fernwick Foods?'],
  facts: [],
};
const PLAIN = `QUERY INTENT: Who leads Fernwick?
AS OF: 2026-03-04
TEMPORAL INTENT: time-sensitive
COMPLETENESS CRITERIA:
- Does it name Ada Roe?
- As of 2026, is she in office?
PARTIALNESS CRITERIA:
- Does it name a founder?
IRRELEVANCE CRITERIA:
- Is it about Fernwick Foods?`;
const headings = (change) => PLAIN.replace(/^([A-Z ]+): ?/gm, (_, name) => change(name));

describe('a card', () => {
  it.each([
    ['plain text', PLAIN],
    ['CRLF and numbers', PLAIN.replaceAll('\n- ', '\n1) ').replaceAll('\n', '\r\n')],
    ['Markdown headings', `# Scoring card\n${headings((name) => `\n## ${name.toLowerCase()}\n`)}`],
    ['bold headings', headings((name) => `**${name}:** `)],
    ['bold names in a list', headings((name) => `- **${name}**: `)],
    ['numbered, underlined headings', headings((name) => `2. ${name}\n-----\n`)],
    ['a code fence', `\`\`\`text\n${PLAIN}\n\`\`\``],
    [
      'another order',
      PLAIN.split(/\n(?=[A-Z])/)
        .reverse()
        .join('\n'),
    ],
    ['a spelled date', PLAIN.replace('AS OF: 2026-03-04', 'As of March 4, 2026')],
    ['wrapped lines', PLAIN.replace('name Ada', 'name\n  Ada')],
    ['no bullets', PLAIN.replaceAll('\n- ', '\n')],
    ['one line', PLAIN.replaceAll('\n', ' ')],
    ['remarks on headings', PLAIN.replaceAll('CRITERIA:', 'CRITERIA (yes/no):')],
    [
      'an object',
      {
        queryIntent: CARD.intent,
        as_of: '2026-03-04T00:00:00Z',
        'Temporal Intent': 'Time_sensitive',
        completeness_criteria: CARD.completeness,
        partialness: CARD.partialness[0],
        'IRRELEVANCE CRITERIA': [{ question: CARD.irrelevance[0] }],
        reference_answer: null,
      },
    ],
  ])('is read from %s', (_, card) => {
    expect(readCard(card)).toEqual(CARD);
  });

  it('loses nothing that it says, and reads back as it is written', () => {
    const card = readCard(
      `${PLAIN.replace('time-sensitive', 'Time-sensitive, the last 90 days').replace('PARTIALNESS CRITERIA', '$& (at least two)')}
ANSWERABLE: no\nFALSE PREMISE: yes, it never listed\nREFERENCE ANSWER: none\n## Background\nA maker of ferries.`,
    );
    expect(card).toMatchObject({
      ...CARD,
      answerable: 'no',
      falsePremise: 'yes, it never listed',
      referenceAnswer: 'none',
    });
    for (const words of ['90 days', 'at least two', 'maker of ferries']) expect(writeCard(card)).toContain(words);
    expect(readCard(writeCard(card))).toEqual(card);
  });

  it('names the sections that it lacks', () => {
    expect(missingSections(readCard('AS OF: soon\nCompleteness: Is it right?'))).toEqual([
      'QUERY INTENT',
      'AS OF',
      'PARTIALNESS CRITERIA',
      'IRRELEVANCE CRITERIA',
    ]);
  });

  it.each([
    ['$4.2 billion', true],
    ['12,5 Mio. €', true],
    ['300 million euros', true],
    ['SEK 40m', true],
    ['an operating margin of 14%', true],
    ['4,000 employees in 2025', false],
    ['Its revenue report is due on 4 March 2026', false],
  ])('that says "%s" has a financial figure: %s', (referenceAnswer, expected) => {
    expect(hasFinancialFigure({ ...CARD, referenceAnswer })).toBe(expected);
  });
});

import { oncePer } from '../../../core/collections.js';
import { datesIn, normalise } from '../../../core/dates/written.js';
import { digest } from '../../../core/json.js';
import type { Query } from '../../../core/query.js';
import type { Card, TemporalIntent } from './card.js';
import { itemsOf, type Sections, sectionsOf } from './sections.js';

function temporalIntentOf(text = ''): TemporalIntent | undefined {
  const word = text.match(/(?<!not )(time.?sensitive|historic|evergreen)/i)?.[1]?.toLowerCase();
  if (word === undefined || word === 'evergreen') return word;
  return word === 'historic' ? 'historical' : 'time-sensitive';
}

/** A month with no day counts from its first. */
function dayIn(text = ''): string | null {
  const line = normalise(text.slice(0, 200)).trim();
  if (/^\d{4}-\d\d-\d\d$/.test(line)) return new Date(line).toJSON()?.startsWith(line) ? line : null;
  const spellings = [line, `1 ${line}`, `${line}-01`];
  return (
    spellings.map((it) => datesIn(it, { language: 'en', dayFirst: undefined })[0]?.readings.sort()[0]).find(Boolean) ??
    null
  );
}

export function cardFrom(sections: Sections): Card {
  const prose = (text?: string): string | undefined => text?.trim() || undefined;
  const asOf = dayIn(sections.asOf);
  const temporalIntent = temporalIntentOf(sections.temporal);
  // The judge still gets whatever these two sections say beyond their value.
  const more = [
    !asOf && prose(sections.asOf) && `Dated: ${prose(sections.asOf)}`,
    (prose(sections.temporal)?.length ?? 0) > (temporalIntent?.length ?? 0) + 5 &&
      `On time: ${prose(sections.temporal)}`,
  ];
  return {
    intent: prose(sections.intent) ?? '',
    asOf,
    temporalIntent,
    answerable: prose(sections.answerable),
    falsePremise: prose(sections.falsePremise),
    referenceAnswer: prose(sections.reference),
    completeness: itemsOf(sections.completeness),
    partialness: itemsOf(sections.partialness),
    irrelevance: itemsOf(sections.irrelevance),
    facts: itemsOf(sections.facts),
    notes: prose([prose(sections.notes), ...more].filter(Boolean).join('\n')),
  };
}

export const readCard = (card: string | Record<string, unknown>): Card => cardFrom(sectionsOf(card));

/** The row's card, if it has one. */
export const cardOfRow = oncePer(({ scoring_card }: Query) => (scoring_card ? readCard(scoring_card) : undefined));

/** The card's questions, numbered C1, P1, I1 and so on. */
export function questionsOf({ completeness, partialness, irrelevance }: Card): [id: string, question: string][] {
  return Object.entries({ C: completeness, P: partialness, I: irrelevance }).flatMap(([letter, questions]) =>
    questions.map((question, index): [string, string] => [`${letter}${index + 1}`, question]),
  );
}

/** The text under each heading, in their order. */
function byHeading(card: Card, numbered: boolean): Record<string, string | null | undefined> {
  const list = (items: string[], letter?: string): string =>
    items.map((item, index) => `\n${numbered && letter ? `${letter}${index + 1}.` : '-'} ${item}`).join('');
  return {
    'QUERY INTENT': card.intent,
    'AS OF': card.asOf,
    'TEMPORAL INTENT': card.temporalIntent,
    ANSWERABLE: card.answerable,
    'FALSE PREMISE': card.falsePremise,
    'REFERENCE ANSWER': card.referenceAnswer,
    'COMPLETENESS CRITERIA': list(card.completeness, 'C'),
    'PARTIALNESS CRITERIA': list(card.partialness, 'P'),
    'IRRELEVANCE CRITERIA': list(card.irrelevance, 'I'),
    FACTS: list(card.facts),
    NOTES: card.notes,
  };
}

/** A card as text. `numbered` puts the questions' numbers in place of bullets. */
export function writeCard(card: Card, { numbered = false } = {}): string {
  return Object.entries(byHeading(card, numbered))
    .flatMap(([heading, text]) => (text ? `${heading}:${text.startsWith('\n') ? '' : ' '}${text}` : []))
    .join('\n\n');
}

/** The headings that every card should have, and this one lacks. */
export function missingSections(card: Card): string[] {
  const texts = byHeading(card, false);
  return Object.keys(texts).filter((heading) => /^(QUERY INTENT|AS OF|\w+ CRITERIA)$/.test(heading) && !texts[heading]);
}

/** Whether anything in it says what a full answer is. */
export const canGrade = (card: Card): boolean => card.completeness.length > 0 || card.referenceAnswer !== undefined;

/** The same for a card however it was laid out. */
export const cardHash = (card: Card): string => digest(writeCard(card), 12);

/** Names a row's card for review. */
export const cardSubject = (query: Query, card: Card): string => digest(['card', query.query, cardHash(card)]);

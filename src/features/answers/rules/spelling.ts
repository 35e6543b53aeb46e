import { fold } from '../../../core/scripts.js';

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS =
  'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth'.split(
    ' ',
  );
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const SCALES: Record<string, number> = {
  hundred: 1e2,
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  mn: 1e6,
  million: 1e6,
  b: 1e9,
  bn: 1e9,
  billion: 1e9,
  trillion: 1e12,
};
const UNITS: [RegExp, string][] = [
  [/(?<=\d) ?(%|per ?cent\b)/g, ' percent'],
  [/(?<=\d) ?(kilomet(er|re)s?|kms?)\b/g, ' km'],
  [/(?<=\d) ?(met(er|re)s?|m)\b/g, ' m'],
  [/(?<=\d) ?(kilograms?|kgs?)\b/g, ' kg'],
  [/(?<=\d) ?(feet|foot|ft)\b/g, ' ft'],
  [/(?<=\d) ?(°|degrees? )\s?([cf])(elsius|ahrenheit)?\b/g, ' $2'],
];

const NUMBER_WORD = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[ -](${SMALL.slice(1, 10).join('|')}))?|(${SMALL.join('|')}))\\b`,
  'g',
);
const ORDINAL_WORD = new RegExp(`\\b(${ORDINALS.join('|')})\\b`, 'g');
const MONTH = `(${MONTHS.join('|')}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\b\\.?`;
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?\\b';
const MONTH_FIRST = new RegExp(`\\b${MONTH} (?:the )?${DAY}`, 'g');
const DAY_FIRST = new RegExp(`\\b${DAY} (?:of )?${MONTH}`, 'g');
const MONTH_OF_YEAR = new RegExp(`\\b${MONTH},? (?:of )?(\\d{4})\\b`, 'g');

const monthNamed = (start: string): string => MONTHS.find((month) => month.startsWith(start)) ?? start;
const scaled = (figure: string, scale: string): string =>
  String(Number((Number(figure.replaceAll(',', '')) * (SCALES[scale] ?? 1)).toPrecision(15)));

function numbers(text: string): string {
  const digits = text
    .replace(NUMBER_WORD, (_, tens, unit, small) =>
      String(tens ? 20 + 10 * TENS.indexOf(tens) + Math.max(0, SMALL.indexOf(unit)) : SMALL.indexOf(small)),
    )
    .replace(ORDINAL_WORD, (word) => `${ORDINALS.indexOf(word) + 1}th`)
    .replace(/(?<=\d)(st|nd|rd)\b/g, 'th')
    // One letter is a scale only after a currency sign: £50m is not the 800m.
    .replace(/(?<=[$£€¥] ?)(\d[\d,.]{0,15}) ?(k|m|b)\b/g, (_, figure, scale) => scaled(figure, scale))
    .replace(/\b(\d[\d,.]{0,15}) ?(hundred|thousand|million|mn|billion|bn|trillion)\b/g, (_, figure, scale) =>
      scaled(figure, scale),
    )
    .replace(/(?<=\d) (?:to|through) (?=\d)/g, '-');
  return UNITS.reduce((rest, [pattern, unit]) => rest.replace(pattern, unit), digits);
}

/** Dates become "5 march 2021", so that a gold month or year is found inside a fuller date. */
function dates(text: string): string {
  return text
    .replace(
      /\b(\d{4})(?:-|年)(0?[1-9]|1[0-2])(?:-|月)(\d\d?)(?:日|\b)/g,
      (_, year, month, day) => ` ${Number(day)} ${MONTHS[month - 1]} ${year} `,
    )
    .replace(MONTH_FIRST, (_, month, day) => `${Number(day)} ${monthNamed(month)}`)
    .replace(DAY_FIRST, (_, day, month) => `${Number(day)} ${monthNamed(month)}`)
    .replace(MONTH_OF_YEAR, (_, month, year) => `${monthNamed(month)} ${year}`);
}

/** One spelling for English numbers, units, dates and plurals, with articles and citation marks dropped. */
export function respell(text: string): string {
  const plain = fold(text)
    .replace(/\s+/g, ' ')
    .replace(/\[\^?\d{1,3}\^?\]|https?:\/\/\S+/g, ' ');
  return dates(numbers(plain))
    .replace(/ & /g, ' and ')
    .replace(/\b(a|an|the) (?=[\p{L}\p{N}"“'])/gu, '')
    .replace(/(?<=[a-z]{2}[^\Wsiu\d])s\b/g, '');
}

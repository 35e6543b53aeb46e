// What stands around a number can change its value. The texts that are searched here are folded.
import type { Query } from '../../core/query.js';

const UNITS = 'one|two|three|four|five|six|seven|eight|nine';
const TENS = '(?:twen|thir|for|fif|six|seven|eigh|nine)ty';
const NUMBER_WORD = `(?:${UNITS}|zero|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|${TENS})`;
const SCALE =
  '(?:hundred|thousand|dozen|lakh|crore|(?:m|b|tr|quadr)illion|milliard|tausend|millon|milion|miliard)(?:s|e|es|en|i)?|mil|mille|mn|bn|tn|mln|bln|mio|mrd|тыс|млн|млрд';
const CURRENCY = '(?:us)?[$€£¥₹]';
/** Far enough to hold the longest phrase below. */
const REACH = 30;

const STARTS_AS_NUMBER = new RegExp(`^(?:\\d|${NUMBER_WORD}(?:$| (?:${SCALE})\\b))`);
const ENDS_AS_NUMBER = new RegExp(`(?:\\d|^${NUMBER_WORD}|\\b(?:${SCALE}))$`);

const before = (pattern: string): RegExp => new RegExp(`(?:${pattern}) ?(?:${CURRENCY} ?)?$`);
const after = (pattern: string): RegExp => new RegExp(`^ ?%?(?:${pattern})(?![\\p{L}\\d])`, 'u');

/** A dash is a sign where it touches the number and joins it to nothing: not in 3-5, 3 -5 or F-5. */
const MINUS = new RegExp(
  `(?:(?<![\\p{sc=Latin}\\p{sc=Cyrillic}\\d年月)\\]%°.'"’”–‐-]|\\d )[-–‐]|\\b(?:minus|negative) |零下|负)(?:${CURRENCY})?$`,
  'u',
);
const BELOW_ZERO = /^(?: ?°[cf]?| degrees)? below zero/;
/** Each kind of bound, as it is written before a number and after it. */
const BOUNDS = Object.entries({
  least: [
    before('\\b(?:at least|(?:no|not) (?:less|fewer) than|mindestens|au moins|al menos)|≥|>=|至少'),
    after('\\+|-plus| at least| (?:or|and) (?:more|over|above|older|higher)'),
  ],
  most: [
    before('\\b(?:at most|up to|(?:no|not) more than|hochstens|bis zu)|≤|<=|最多'),
    after(' at most| (?:or|and) (?:less|fewer|under|below|younger|lower)'),
  ],
  more: [
    before(
      '\\b(?:(?:more|greater|higher|larger) than|over|above|in excess of|upwards of|exceed(?:s|ed|ing)?|mehr als|plus de|mas de)|(?<![\\w"\'/=>-]|\\n)>|超过',
    ),
  ],
  less: [before('\\b(?:(?:less|fewer|lower|smaller) than|under|below|weniger als|moins de|menos de)|<|不到')],
});
/** The number is an exponent, or the end of one in words. */
const PART_BEFORE = new RegExp(`(?:\\de|\\^)[-+]?$|\\b${TENS}[ -]$`);
const NUMERATOR = /(?<![\d/])[1-9][/⁄]$/;
const SCALED = new RegExp(
  `^(?:[ -]?(?:${SCALE})(?!\\p{L})| ?[万萬亿億兆千百만억]| ?[x×*] ?10(?:\\^|[-\\d])|\\^| \\d[/⁄]\\d\\b|[/⁄][2-9](?![\\d/])| and a half| (?:hundred|thousand|million)ths\\b| 000\\b|['’]\\d{3}\\b)`,
  'u',
);
const UNIT_CHARACTERS = /^ ?(?:千[米克瓦卡]|百分)/;
const SCALED_MONEY = /^ [kmb](?![\p{L}\d])/u;
const TENS_GO_ON = new RegExp(`^[ -](?:${UNITS})\\b`);

/** The sign and the bound that the text gives to the number between `start` and `end`. */
function qualifiers(text: string, start: number, end: number): string {
  const [head, tail] = [text.slice(Math.max(0, start - REACH), start), text.slice(end, end + REACH)];
  const minus = MINUS.test(head) || BELOW_ZERO.test(tail);
  const unsigned = head.replace(MINUS, '');
  const [bound = ''] = BOUNDS.find(([, [first, last]]) => first?.test(unsigned) || last?.test(tail)) ?? [];
  return `${minus ? '-' : ''}${bound}`;
}

function isPart(text: string, start: number, end: number): boolean {
  const head = text.slice(Math.max(0, start - REACH), start);
  return PART_BEFORE.test(head) || (end - start <= 2 && NUMERATOR.test(head));
}

function isScaled(text: string, start: number, end: number): boolean {
  const [number, tail] = [text.slice(start, end), text.slice(end, end + REACH)];
  return (
    (SCALED.test(tail) && !UNIT_CHARACTERS.test(tail)) ||
    (/[$€£¥₹]/.test(text.charAt(start - 1)) && SCALED_MONEY.test(tail)) ||
    (number.endsWith('ty') && TENS_GO_ON.test(tail))
  );
}

/**
 * A test for whether the words of an answer, found in a text between `start` and `end`, have the same value there.
 * `first` and `last` are where the answer's own words start and end.
 */
export function sameValue(
  answer: string,
  first: number,
  last: number,
): (text: string, start: number, end: number) => boolean {
  const words = answer.slice(first, last);
  const [starts, ends] = [STARTS_AS_NUMBER.test(words), ENDS_AS_NUMBER.test(words)];
  const own = starts && qualifiers(answer, first, last);
  return (text, start, end) =>
    (!starts || (qualifiers(text, start, end) === own && !isPart(text, start, end))) &&
    !(ends && isScaled(text, start, end));
}

const ASKS_FOR = [
  ['≥', /\b(?:minimum|at least|fewest|lowest|(?:have|has|need) to|must|required?|legal)\b/i],
  ['≤', /\b(?:max(?:imum)?|at most|up to|limit|capacity|allowed|can)\b/i],
] as const;

/** A row's gold answers. Where it asks for a limit, "at least 18" says the same as 18. */
export function goldOf({ query = '', answers = [] }: Partial<Pick<Query, 'query' | 'answers'>>): string[] {
  const numbers = answers.filter((answer) => STARTS_AS_NUMBER.test(answer.toLowerCase().replace(/^[$€£¥₹]/, '')));
  const signs = numbers.length > 0 ? ASKS_FOR.filter(([, asks]) => asks.test(query)) : [];
  return [...answers, ...signs.flatMap(([sign]) => numbers.map((number) => sign + number))];
}

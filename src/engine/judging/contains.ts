import { memo } from '../../core/collections.js';
import { fold, UNSPACED } from '../../core/scripts.js';
import { sameValue } from './quantity.js';

const WORD = /[\p{L}\p{N}\p{M}]/u;
const NO_BREAKS = new RegExp(`[${UNSPACED}]`, 'u');
const HANGUL = /\p{sc=Hangul}/u;
/** Digits that go on as a number: 5.5, 1,000 and 10:30, but not "5, 6". */
const NUMBER_BEFORE = /\d[.:,]$|(^|[\s($€£])\.$/;
const NUMBER_AFTER = /^(\.\d*[1-9]|\.\d+\.\d|:\d\d|,\d{1,3}(?!\d))/;
const LONGEST_GAP = 6;

const isDigit = (letter: string): boolean => letter >= '0' && letter <= '9';

/** The + and # of names such as C++ and C# belong to the word. Halves of a surrogate pair count as letters unless they are emoji. */
function isWordAt(text: string, at: number): boolean {
  const letter = text.charAt(at);
  if ((letter >= 'a' && letter <= 'z') || isDigit(letter)) return true;
  if (letter === '+' || letter === '#') return /(^|[^a-z])[a-z]\+?$/.test(text.slice(Math.max(0, at - 3), at));
  if (letter < '\u0080') return false;
  const isLow = letter >= '\udc00' && letter <= '\udfff';
  return WORD.test(String.fromCodePoint(text.codePointAt(isLow ? at - 1 : at) ?? 0));
}

/** The index of the first word character at or after `from`. */
function skipGap(text: string, from: number): number {
  let at = from;
  while (at < text.length && !isWordAt(text, at)) at++;
  return at;
}

/** What the punctuation between two digits means. */
function numberGap(gap: string, rest: string): 'none' | 'decimal' | 'apart' {
  if (gap === '' || (gap === ',' && /^\d{3}(?!\d)/.test(rest))) return 'none';
  return gap === '.' || gap === ',' ? 'decimal' : 'apart';
}

/** Whether two gaps, before the same character and after the same one, read alike. */
function gapsAgree(
  answer: string,
  answerFrom: number,
  answerTo: number,
  text: string,
  textFrom: number,
  textTo: number,
): boolean {
  const [one, other] = [answer.slice(answerFrom, answerTo), text.slice(textFrom, textTo)];
  const [before, after] = [answer.charAt(answerFrom - 1), answer.charAt(answerTo)];
  if (isDigit(before) && isDigit(after)) {
    return numberGap(one, answer.slice(answerTo, answerTo + 4)) === numberGap(other, text.slice(textTo, textTo + 4));
  }
  if (one !== other && other.trim().length > LONGEST_GAP) return false;
  if ((one === '') === (other === '') || isDigit(before) || isDigit(after)) return true;
  // "U.S." is "US" and "e-mail" is "email", but "no table" is not "notable".
  return !/\s/.test(one + other) || NO_BREAKS.test(before + after);
}

/** Where a match that starts at `start` ends, or -1. */
function matchEnd(answer: string, first: number, text: string, start: number): number {
  for (let inAnswer = first + 1, inText = start + 1; ; ) {
    const [nextInAnswer, nextInText] = [skipGap(answer, inAnswer), skipGap(text, inText)];
    if (nextInAnswer === answer.length) return inText;
    if (answer[nextInAnswer] !== text[nextInText]) return -1;
    const noGaps = nextInAnswer === inAnswer && nextInText === inText;
    if (!noGaps && !gapsAgree(answer, inAnswer, nextInAnswer, text, inText, nextInText)) return -1;
    [inAnswer, inText] = [nextInAnswer + 1, nextInText + 1];
  }
}

/** Whether a word can end between two word characters: in a script with no spaces, unless both are numerals. */
function mayBreak(text: string, at: number): boolean {
  const around = text.slice(at - 1, at + 1);
  return NO_BREAKS.test(around) && !/^[〇零一二两三四五六七八九十百千万亿]{2}$/.test(around);
}

function startsWord(text: string, at: number): boolean {
  if (at > 0 && isWordAt(text, at - 1)) return mayBreak(text, at);
  if (!isDigit(text.charAt(at))) return true;
  const before = text.slice(Math.max(0, at - 2), at);
  return !NUMBER_BEFORE.test(before) || /^,\d{4}/.test(text.slice(at - 1, at + 4));
}

function endsWord(text: string, end: number): boolean {
  // Korean writes its particles onto the word.
  if (isWordAt(text, end)) return mayBreak(text, end) || HANGUL.test(text.charAt(end));
  return !(isDigit(text.charAt(end - 1)) && NUMBER_AFTER.test(text.slice(end, end + 12)));
}

const openings = new Map<string, RegExp>();

/** Finds the few places where a word with these first characters could start. A gap may follow any of them. */
function openingOf(start: string): RegExp {
  const [head = '', ...next] = start.match(/^.[a-z\d]{0,2}/s)?.[0].split('') ?? [];
  return memo(openings, head + next.join(''), () => {
    const rest = next.reduceRight((after, letter) => `(?:[^a-z\\d]?${letter}${after}|[^a-z\\d]{2})`, '');
    return new RegExp(`\\u${head.charCodeAt(0).toString(16).padStart(4, '0')}(?=${rest})`, 'g');
  });
}

/** A test for whether a folded text holds one folded answer. */
function finderOf(answer: string): (text: string) => boolean {
  const first = skipGap(answer, 0);
  if (first === answer.length) return (text) => answer.trim() !== '' && text.includes(answer.trim());
  let last = answer.length;
  while (!isWordAt(answer, last - 1)) last--;
  const isFraction = isDigit(answer.charAt(first)) && answer[first - 1] === '.';
  const opening = openingOf(answer.slice(first, last));
  const keepsValue = sameValue(answer, first, last);
  return (text) => {
    for (opening.lastIndex = 0; opening.test(text); ) {
      const at = opening.lastIndex - 1;
      if (isFraction ? text[at - 1] !== '.' || /[1-9]/.test(text.charAt(at - 2)) : !startsWord(text, at)) continue;
      const end = matchEnd(answer, first, text, at);
      if (end >= 0 && endsWord(text, end) && keepsValue(text, at, end)) return true;
    }
    return false;
  };
}

/** The same as `answerFinder`, for texts that are folded already. */
export function foldedFinder(answers: readonly string[]): (folded: string) => boolean {
  const finders = answers.map(fold).map(finderOf);
  return (folded) => finders.some((holds) => holds(folded));
}

/**
 * A test for whether a text holds one of the answers: as whole words in scripts that space their words, ignoring case,
 * accents and punctuation. A number is never found inside another, or with another sign, scale or bound.
 */
export function answerFinder(answers: readonly string[]): (text: string) => boolean {
  const holds = foldedFinder(answers);
  return (text) => holds(fold(text));
}

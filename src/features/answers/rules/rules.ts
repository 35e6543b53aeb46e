import type { Query } from '../../../core/query.js';
import { answerFinder } from '../../../engine/judging/contains.js';
import { goldOf } from '../../../engine/judging/quantity.js';
import { respell } from './spelling.js';
import { declines, hedges } from './stance.js';

const NAME_PART = /^["“]?\p{Lu}[\p{Ll}'’-]*\.?["”]?$/u;
/** Words that begin or end the name of a place or body, where the middle word is no middle name. */
const NOT_A_PERSON =
  /^(the|new|north|south|east|west|united|national|royal|saint|san|great|university|college|act|war|party|company|city|river|states)$/i;

/** The forms of a gold answer that say the same: without an aside or a leading preposition, and a name without its middle. */
function formsOf(gold: string): string[] {
  const bare =
    gold
      .replace(/\([^()]*\)/g, ' ')
      .replace(/\s+/g, ' ')
      .trim() || gold;
  const forms = [gold, bare, bare.replace(/^(in|on|at|by|from|to|during|about|around|approximately) (?=\S)/, '')];
  const parts = bare.split(' ');
  const isName = parts.length === 3 && parts.every((part) => NAME_PART.test(part) && !NOT_A_PERSON.test(part));
  return isName ? [...forms, `${parts[0]} ${parts[2]}`] : forms;
}

const MARKER = /\[\^?\d{1,3}\^?\]/g;
/** Sources are counted from 1 and are few, so [0, 5] and [1,500] are values. */
const MARKER_LIST = /\[[1-9]\d?(?:[,–-] ?[1-9]\d?)+\]/g;

/** The answer, and the answer with middle names and initials dropped. */
function readingsOf(answer: string): string[] {
  return [
    answer,
    answer.replace(/(?<!\p{L})(\p{Lu}\p{Ll}{1,20}) ["“]?\p{Lu}(?:\p{Ll}{1,20}|\.)["”]? (?=\p{Lu}\p{Ll})/gu, '$1 '),
  ];
}

/** A test for whether this text holds a gold answer, in any of its forms. */
export function holderOf(text: string): (gold: string) => boolean {
  const readings = readingsOf(text).map(respell);
  return (gold) => answerFinder([gold])(text) || readings.some(answerFinder(formsOf(gold).map(respell)));
}

/**
 * Grades an answer against literal gold answers, allowing for other spellings of numbers, dates
 * and names. It cannot see a paraphrase. Null if the row gives it nothing to go by.
 */
export function rulesVerdict(
  query: Partial<Pick<Query, 'query' | 'answers' | 'unanswerable'>>,
  answer: string,
): { correct: boolean; reason: string } | null {
  if (query.unanswerable) {
    const correct = declines(answer);
    return {
      correct,
      reason: correct
        ? 'It declines, and the query has no answer.'
        : 'It does not decline, although the query has no answer.',
    };
  }
  if (!query.answers?.length) return null;
  const withLists = answer.replace(MARKER, ' ');
  const said = withLists.replace(MARKER_LIST, ' ');
  const [saidHolds, listsHold] = [holderOf(said), withLists === said ? undefined : holderOf(withLists)];
  // A marker's number must not pass for a gold one, but [2, 5] may well be the gold range or score.
  const found = goldOf(query).find((gold) => saidHolds(gold) || (/\d\D+\d/.test(respell(gold)) && listsHold?.(gold)));
  if (found === undefined) return { correct: false, reason: 'It holds none of the gold answers.' };
  if (declines(answer) && !declines(found))
    return { correct: false, reason: `It mentions "${found}", but declines to answer.` };
  if (hedges(answer) && !/\bor\b/.test(found))
    return { correct: false, reason: `It mentions "${found}", but does not commit to it.` };
  const denied = answerFinder([`not ${found}`])(answer) && !answerFinder([found])(answer.replace(/\bnot\W+\w+/gi, ' '));
  return denied
    ? { correct: false, reason: `It denies "${found}".` }
    : { correct: true, reason: `It holds the gold answer "${found}".` };
}

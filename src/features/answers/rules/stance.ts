import { openingOf, refusesInTranslation } from '../../../core/refusals.js';

const CANNOT = `(?:can(?:no|['’])t|could(?: not|n['’]t)|unable to|(?:do|does|did)(?: not|n['’]t))`;
const DECLINING = new RegExp(
  [
    `\\b(?:i|we|i['’]m|i am) ${CANNOT} (?:find|answer|determine|tell|say|know|confirm|verify|have)`,
    `\\b(?:results?|sources?|snippets?|passages?|texts?|documents?) (?:\\w+ )?${CANNOT} (?:contain|say|state|mention|include|provide|answer|give|specify)`,
    String.raw`\b(?:answer|information) (?:is|was)(?: not|n['’]t) (?:there|in|found|available|provided|given|stated|known)`,
    String.raw`\b(?:cannot|can['’]t) be (?:answered|determined|found)`,
    String.raw`\b(?:no|not enough|insufficient) (?:public |reliable )?(?:information|answer|evidence|record)\b`,
    String.raw`\bthere (?:is|was|are) no such\b|^\W*(?:not found|unknown|unanswerable)\b`,
    '无法(?:回答|确定|找到)|没有找到|未找到|不知道',
  ].join('|'),
  'i',
);

/** Whether an answer opens by saying that it has none. */
export function declines(answer: string): boolean {
  return DECLINING.test(openingOf(answer)) || refusesInTranslation(answer);
}

const GUESSING = /\b(?:either|maybe|perhaps|possibly|(?:could|might) be)\b[^.!?]{1,80}\bor\b/i;

/** Whether an answer opens by offering alternatives instead of committing to one. */
export function hedges(answer: string): boolean {
  const opening = answer.slice(0, 300).split(/(?<=[.!?])\s/)[0] ?? '';
  return (
    GUESSING.test(opening) ||
    /^\W*\d[\d,.]* or \d(?:[\d,.]*\d)?\W*$/.test(answer) ||
    /\bI(?:['’]m| am) not (?:sure|certain)\b/i.test(opening)
  );
}

// Which stated trials a corrected rule can change.
import type { Query } from './query.js';
import { claimWords } from './research.js';
import type { Scoring } from './run.js';
import type { Trial } from './trial.js';
import { pageKey } from './urls.js';

/** All that follows from the judging of a trial, and nothing of what it found or cost. */
export const JUDGING =
  /^(score|state|detail\.(answerR|gradeNotes)\w*|facts\.(measures|judged|trace|grading|leaks|declined|ungraded))\b/;

const SHORTEST_CAP = 100;
const LONGEST_TITLE = 300;

export function hasCutHit({ detail }: Trial, { recipe }: Scoring): boolean {
  const cap = Number(recipe?.settings.max_hit_characters ?? SHORTEST_CAP);
  return detail.hits.some(({ title, text }) => text.length > cap || title.length > LONGEST_TITLE);
}

const NUMBER =
  /^\W*(?:\d|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b)|(?:\W\d+|illion|thousand|hundred)\W*$/i;

export const hasNumberAsGold = ({ answers = [] }: Query): boolean => answers.some((gold) => NUMBER.test(gold));

/** Two of the cited addresses led to the same place, but for parameters. */
export function citesOnePageTwice({ detail }: Trial): boolean {
  const { citations }: { hits: unknown; citations?: { pages: { url: string; finalUrl: string | null }[] } } = detail;
  const places = (citations?.pages ?? []).map(({ url, finalUrl }) => pageKey(finalUrl ?? url).split('?')[0]);
  return new Set(places).size < places.length;
}

export function repeatsAClaim({ detail }: Trial): boolean {
  const { citations }: { hits: unknown; citations?: { claims: { text: string }[] | null } } = detail;
  const claims = (citations?.claims ?? []).map(({ text }) => claimWords(text));
  return new Set(claims).size < claims.length;
}

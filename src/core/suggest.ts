import { distance } from 'fastest-levenshtein';

/** "Did you mean …?" for a near miss, else the list of choices. */
export function suggest(word: string, choices: readonly string[]): string {
  const [best] = choices
    .map((choice) => ({ choice, gap: distance(word.toLowerCase(), choice.toLowerCase()) }))
    .filter(({ choice, gap }) => gap <= Math.max(2, word.length / 3) || choice.startsWith(word))
    .sort((a, b) => a.gap - b.gap);
  return best ? `Did you mean "${best.choice}"?` : `Choose from: ${choices.join(', ')}.`;
}

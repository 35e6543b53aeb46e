import { byText } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import { readable } from '../../engine/judging/fence.js';
import { wordsOf } from '../../engine/judging/words.js';

/** About 12,000 tokens. */
export const EVIDENCE_CHARACTERS = 48_000;

const sizeOf = ({ url, title, text }: Hit): number => url.length + title.length + text.length + 80;

/**
 * Pools every provider's hits, in an order that tells nothing of who found them. It gives a function
 * that picks the evidence for one answer: all of it if it fits, else in turns the hits closest to the
 * answer, which could bear it out, and those closest to the query, which could refute it.
 */
export function poolEvidence(query: string, hits: readonly Hit[], characters: number): (answer: string) => Hit[] {
  const distinct = new Map(hits.map((hit) => readable(hit, characters)).map((hit) => [JSON.stringify(hit), hit]));
  const pool = [...distinct].sort(([a], [b]) => byText(a, b)).map(([, hit]) => hit);
  if (pool.reduce((total, hit) => total + sizeOf(hit), 0) <= EVIDENCE_CHARACTERS) return () => pool;

  const entries = pool.map((hit) => ({ hit, words: new Set(wordsOf(`${hit.title} ${hit.text}`)) }));
  const closestTo = (text: string): Hit[] => {
    const weights = [...new Set(wordsOf(text))].map((word) => {
      const holders = entries.filter(({ words }) => words.has(word)).length;
      return { word, weight: Math.log(1 + entries.length / Math.max(1, holders)) };
    });
    return entries
      .map(({ hit, words }) => ({
        hit,
        score: weights.reduce((sum, it) => sum + (words.has(it.word) ? it.weight : 0), 0),
      }))
      .sort((a, b) => b.score - a.score)
      .map(({ hit }) => hit);
  };
  const byQuery = closestTo(query);
  return (answer) => {
    const chosen = new Set<Hit>();
    let size = 0;
    for (const hit of new Set(closestTo(answer).flatMap((near, at) => [near, byQuery[at] ?? near]))) {
      size += sizeOf(hit);
      if (size > EVIDENCE_CHARACTERS && chosen.size > 1) break;
      chosen.add(hit);
    }
    return pool.filter((hit) => chosen.has(hit));
  };
}

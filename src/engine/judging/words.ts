import { fold, UNSPACED } from '../../core/scripts.js';

const TOKEN = new RegExp(`[${UNSPACED}]|\\p{N}+(?:[.,]\\p{N}+)*|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`, 'gu');

/** Words and numbers, without case, accents or punctuation. In unspaced scripts each character is one. */
export function wordsOf(text: string): string[] {
  return fold(text).replaceAll('٬', ',').replaceAll('٫', '.').match(TOKEN) ?? [];
}

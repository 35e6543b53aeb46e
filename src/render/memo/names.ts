import { count } from '../../core/words.js';

const LONGEST = 34;

/** Long names cut in the middle, where that keeps the most of them apart. Any that are still alike get a number. */
function shortNames(names: string[]): Map<string, string> {
  const cutAt = (head: number): string[] =>
    names.map((name) => {
      const letters = [...name];
      return letters.length > LONGEST ? letters.toSpliced(head, letters.length - LONGEST + 1, '…').join('') : name;
    });
  const [best = names] = [16, 8, 24, 3, 33].map(cutAt).sort((a, b) => new Set(b).size - new Set(a).size);
  return new Map(
    names.map((name, at) => {
      const short = best[at] ?? name;
      return [name, best.indexOf(short) === best.lastIndexOf(short) ? short : `${short} #${at + 1}`];
    }),
  );
}

/** Gives a function that makes our own sentences brief: it cuts long names, and counts the rest of a long list of them. */
export function abridger(names: string[]): (sentences: string) => string {
  const short = shortNames(names);
  const escaped = names.toSorted((a, b) => b.length - a.length).map((it) => it.replace(/[^\p{L}\d]/gu, literally));
  const name = new RegExp(`(?<![\\p{L}\\d])(?:${escaped.join('|')})(?![\\p{L}\\d])`, 'gu');
  const list = new RegExp(`(?:${name.source}, ){2,}${name.source} and ${name.source}`, 'gu');
  return (sentences) =>
    sentences
      .replace(list, (all) => {
        const [first, second, ...rest] = all.match(name) ?? [];
        return `${first}, ${second} and ${count(rest.length, 'other')}`;
      })
      .replace(name, (found) => short.get(found) ?? found);
}

function literally(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

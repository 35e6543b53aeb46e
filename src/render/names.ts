import { count } from '../core/words.js';

const LONGEST = 44;

const wordsOf = (name: string): string[] => name.split(/(?=[/:\s-])/);

/** A long name keeps its first word, and those that set it apart from the other names that begin so. */
function shortName(name: string, names: string[]): string {
  if (name.length <= LONGEST) return name;
  const words = wordsOf(name);
  const kin = names.map(wordsOf).filter(([first]) => first === words[0]);
  const shared = (word: string, at: number): boolean => at > 0 && kin.length > 1 && kin.every((it) => it[at] === word);
  const letters = [
    ...words
      .map((word, at) => (shared(word, at) ? '…' : word))
      .join('')
      .replace(/…+/g, '…'),
  ];
  return (letters.length > LONGEST ? letters.toSpliced(16, letters.length - LONGEST + 1, '…') : letters).join('');
}

/** A name stays whole where its short form could be taken for another's. */
export function shortNames(names: string[]): Map<string, string> {
  const short = names.map((name) => shortName(name, names));
  return new Map(
    short.map((it, at) => [names[at] ?? it, short.indexOf(it) === short.lastIndexOf(it) ? it : (names[at] ?? it)]),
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

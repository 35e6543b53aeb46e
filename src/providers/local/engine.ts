import Sqlite from 'better-sqlite3';
import type { Hit } from '../../core/hit.js';
import { fold, UNSPACED } from '../../core/scripts.js';
import { splitPassages } from '../../pages/passages.js';
import type { Document } from './corpus.js';
import type { Mode } from './modes.js';

const TOKEN = new RegExp(
  `([${UNSPACED}\\p{sc=Hangul}]+)|(?:(?![${UNSPACED}\\p{sc=Hangul}])[\\p{L}\\p{N}\\p{M}])+`,
  'gu',
);

function grams(text: string, size: number): string[] {
  const letters = [...text];
  return letters.slice(0, Math.max(1, letters.length - size + 1)).map((_, at) => letters.slice(at, at + size).join(''));
}

/** Words, or their trigrams. A run with no word breaks (Korean particles count as such) gives its characters and their pairs. */
function terms(text: string, mode: Mode): string[] {
  return [...fold(text).matchAll(TOKEN)].flatMap(([token, unspaced]) => {
    if (unspaced) return mode === 'trigram' ? grams(token, 3) : [...grams(token, 1), ...grams(token, 2)];
    return mode === 'trigram' ? grams(token, 3) : [token];
  });
}

/** Indexes the documents, and gives a BM25 search that returns each document's best passage. */
export function buildEngine(documents: Document[], mode: Mode): (query: string, results: number) => Hit[] {
  const db = new Sqlite(':memory:');
  // `terms` has done the splitting and folding; the ascii tokenizer leaves its work alone.
  const tokenizer = mode === 'trigram' ? 'ascii' : 'porter ascii';
  db.exec(`create virtual table passages using fts5(terms, content='', tokenize='${tokenizer}')`);
  const insert = db.prepare('insert into passages(rowid, terms) values (?, ?)');
  const passages: { document: Document; text: string }[] = [];
  db.transaction(() => {
    for (const document of documents) {
      for (const text of splitPassages(document.text).slice(0, mode === 'titles' ? 1 : undefined)) {
        insert.run(
          BigInt(passages.length),
          terms(mode === 'titles' ? document.title : `${document.title}\n${text}`, mode).join(' '),
        );
        passages.push({ document, text });
      }
    }
  })();
  const match = db.prepare<[string], number>('select rowid from passages where passages match ? order by rank').pluck();

  return (query, results) => {
    const wanted = [...new Set(terms(query, mode))].map((term) => `"${term}"`);
    if (wanted.length === 0) return [];
    const best = new Map<Document, Hit>();
    for (const row of match.iterate(wanted.join(' OR '))) {
      const passage = passages[row];
      if (passage && !best.has(passage.document))
        best.set(passage.document, { ...passage.document, text: passage.text });
      if (best.size === results) break;
    }
    return [...best.values()];
  };
}

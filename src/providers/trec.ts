import { memo } from '../core/collections.js';
import { InputError, type Problem } from '../core/errors.js';
import { shorten } from '../core/words.js';

/** By topic, then by document. */
export type Qrels = Map<string, Map<string, number>>;

const MOST_PROBLEMS = 20;
/** What a header may call the topic, the document and the grade. */
const COLUMNS = [
  /^(q|query|topic)([-_ ]?id)?$/i,
  /^(p|corpus|doc|document|passage)([-_ ]?(id|no))?$|^url$/i,
  /^(score|grade|rel|relevance|label|judge?ment)$/i,
];

/** An id as one field of a TREC file, whose fields end at any space. */
export function trecField(id: string): string {
  return id.replace(/\s|\p{Cc}|^#/gu, encodeURIComponent);
}

/** The entry for a query's or a document's id, also where a TREC file had to escape it. */
export function byTrecId<T>(entries: Map<string, T> | undefined, id: string): T | undefined {
  return entries?.get(id) ?? entries?.get(trecField(id));
}

function numberIn(field: string | undefined): number | undefined {
  return field !== undefined && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(field) ? Number(field) : undefined;
}

/** Hands over each line that is not blank or a comment. `read` gives what is wrong with it, if anything. */
function readLines(file: string, text: string, fix: string, read: (line: string) => string | undefined): void {
  const problems: Problem[] = [];
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    const message = line === '' || line.startsWith('#') ? undefined : read(line);
    if (message && problems.push({ file, line: index + 1, message, fix }) === MOST_PROBLEMS) break;
  }
  if (problems.length > 0) throw new InputError(problems);
}

/** BEIR's ids may hold spaces, and a spreadsheet saves its three columns with commas or semicolons. */
function qrelsFields(line: string): string[] {
  const spaced = line.split(/\s+/);
  if (spaced.length === 4 && line.split('\t').length !== 3 && /^Q?[\d.]+$/i.test(spaced[1] ?? '')) return spaced;
  const split = ['\t', ';', ','].map((mark) => line.split(mark)).find(({ length }) => length === 3 || length === 4);
  return (split ?? spaced).map((field) => field.trim().replace(/^"(.*)"$/, '$1'));
}

/** Reads TREC qrels (`topic 0 document grade`) or BEIR's (`query-id corpus-id score`, under a header). */
export function parseQrels(file: string, text: string): Qrels {
  const qrels: Qrels = new Map();
  let columns = [0, -2, -1];
  const fix = 'Write one line for each document: "topic 0 document grade", or BEIR\'s "query-id corpus-id score".';
  readLines(file, text, fix, (line) => {
    const fields = qrelsFields(line);
    if (fields.every((field) => field === '')) return undefined;
    const named = qrels.size === 0 ? COLUMNS.map((name) => fields.findIndex((field) => name.test(field))) : [-1];
    if (!named.includes(-1)) {
      columns = named;
      return undefined;
    }
    const [topic, document, written] = columns.map((column) => fields.at(column));
    if (!topic || !document || !written || fields.length < 3 || fields.length > 4)
      return `This is not a judgment: "${shorten(line, 60)}".`;
    const grade = numberIn(written);
    if (grade === undefined || !Number.isInteger(grade)) return `The grade "${written}" is not a whole number.`;
    const grades = memo(qrels, topic, () => new Map<string, number>());
    const earlier = grades.get(document) ?? grade;
    grades.set(document, grade);
    return earlier === grade ? undefined : `Topic ${topic} grades ${document} both ${earlier} and ${grade}.`;
  });
  if (qrels.size === 0) throw new InputError({ file, message: 'The file holds no judgments.', fix });
  return qrels;
}

/**
 * Reads a TREC run into each topic's documents, best first. As in trec_eval, the score decides and
 * the rank is ignored; of equal scores the later id comes first.
 */
export function parseRun(file: string, text: string): Map<string, string[]> {
  const topics = new Map<string, { tag: string | undefined; scores: Map<string, number> }>();
  const fix = 'A file holds one run, with one line for each result: "topic Q0 document rank score tag".';
  readLines(file, text, fix, (line) => {
    const [topic, , document, , written, tag] = line.split(/\s+/);
    const score = numberIn(written);
    if (!topic || !document || !written) return `This is not a result: "${shorten(line, 60)}".`;
    if (score === undefined) return `The score "${shorten(written, 30)}" is not a number.`;
    const own = memo(topics, topic, () => ({ tag, scores: new Map<string, number>() }));
    if (own.tag !== tag) return `Topic ${topic} has results of two runs, ${own.tag} and ${tag}.`;
    if (own.scores.has(document)) return `Topic ${topic} lists ${document} twice.`;
    own.scores.set(document, score);
    return undefined;
  });
  const ranked = (scores: Map<string, number>): string[] =>
    [...scores]
      .sort(([a, aScore], [b, bScore]) => bScore - aScore || Buffer.compare(Buffer.from(b), Buffer.from(a)))
      .map(([document]) => document);
  return new Map([...topics].map(([topic, { scores }]) => [topic, ranked(scores)]));
}

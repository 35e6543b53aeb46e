// A pretended search vendor. It knows the gold answers, and finds the page that holds one for a set share of the queries.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const rowsOf = (file) =>
  readFileSync(new URL(file, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const [queries, pages] = [rowsOf('queries.jsonl'), rowsOf('corpus.jsonl')];

/** A number from 0 to 1 that depends only on these values. */
const chance = (...values) => createHash('sha256').update(values.join()).digest().readUInt32BE() / 2 ** 32;

export default {
  async search({ query, results, params: { finds, wait_ms } }) {
    await sleep(wait_ms * (0.7 + 0.6 * chance(query, wait_ms)));
    const { id = '', answers = [] } = queries.find((row) => row.query === query) ?? {};
    const easier = queries.filter((row) => chance(row.query, finds) < chance(query, finds));
    const holdsAnswer = ({ title, text }) => answers.some((answer) => `${title} ${text}`.includes(answer));
    const found = easier.length < finds * queries.length ? pages.filter(holdsAnswer) : [];
    const near = pages.filter((page) => !holdsAnswer(page) && page.id.split('-')[0] === id.split('-')[0]);
    return [...found, ...near].slice(0, results);
  },
};

// The least that a comparison can be: fetch, and append to a file. Usage: bare.mjs QUERIES CONCURRENCY URL...
// It prints the median latency of the first URL.
import { appendFileSync, readFileSync } from 'node:fs';

const [file, concurrency, ...urls] = process.argv.slice(2);
const queries = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const latencies = [];

async function ask(url, { id, query }) {
  const start = performance.now();
  const body = await (await fetch(`${url}?q=${encodeURIComponent(query)}`)).text();
  const ms = performance.now() - start;
  if (url === urls[0]) latencies.push(ms);
  appendFileSync('bare.jsonl', `${JSON.stringify({ id, url, ms, body })}\n`);
}

await Promise.all(
  urls.flatMap((url) => {
    const queue = queries.values();
    return Array.from({ length: Number(concurrency) }, async () => {
      for (const query of queue) await ask(url, query);
    });
  }),
);
console.log(latencies.sort((a, b) => a - b)[latencies.length >> 1]);

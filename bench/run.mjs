// Usage: npm run bench [-- name ...]. Every speed is a ratio of things measured in this one run.
import { availableParallelism, cpus } from 'node:os';

const BENCHMARKS = [
  'overhead',
  'latency',
  'overlap',
  'scale',
  'store',
  'verify',
  'long-tasks',
  'startup',
  'workers',
  'web',
  'decision',
  'tune',
  'comparing',
  'recall',
  'judges',
  'clusters',
];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const unknown = chosen.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  await (await import(`./${name}.mjs`)).default();
}

import { prose } from '../../bench/support/prose.mjs';

/** A reply with ten results of real prose. */
export function proseResults(number, characters) {
  const results = Array.from({ length: 10 }, (_, rank) => ({
    url: `https://site${rank}.example/${number}`,
    title: `Page ${rank}`,
    text: prose(number * 10 + rank, characters / 10),
  }));
  return { results };
}

export async function all(rows) {
  const list = [];
  for await (const row of rows) list.push(row);
  return list;
}

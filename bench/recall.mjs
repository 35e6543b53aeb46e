// How many calls answer recall takes in a lookup run of four providers. The judge is scripted, and never errs.
import { between, completion, ONE_BY_ONE, plantedHits, seeded, withProject } from './support/judged.mjs';

const QUERIES = 100;
/** How often a provider finds the answer, and the chance that it is then at each next rank. */
const FIELDS = { 'hard queries': [0.5, 0.3], 'middling queries': [0.75, 0.5], 'easy queries': [0.95, 0.85] };

function judge({ messages }) {
  const user = messages.at(-1).content;
  const gold = between('gold_answers', user).slice(2);
  const judged = user.match(/<(result|answer)>.*?<\/\1>/gs);
  const results = judged.flatMap((text, at) => (text.replace(/<number>\d+/, '').includes(gold) ? at + 1 : []));
  return completion(JSON.stringify({ grade: results.length > 0 ? 'CORRECT' : 'INCORRECT', reason: '', results }));
}

function measure(planted, settings) {
  return withProject({ ...planted, judge, settings }, async (cli, asked) => {
    await cli('run', '--yes', '--json');
    const texts = asked.map(({ messages }) => messages.map(({ content }) => content).join(''));
    const recall = texts.filter((text) => text.includes('<result>'));
    const ranks = (await cli('export')).map(({ answer_rank }) => answer_rank);
    return { calls: recall.length, all: asked.length, characters: recall.join('').length, ranks };
  });
}

export default async function recall() {
  for (const [name, [found, next]] of Object.entries(FIELDS)) {
    const random = seeded(1);
    const rankOf = () => (random() < found ? Math.min(10, Math.ceil(Math.log(random()) / Math.log(1 - next))) : 0);
    const planted = plantedHits(QUERIES, ['a', 'b', 'c', 'd'], 10, rankOf, random);
    const [alone, together] = [await measure(planted, ONE_BY_ONE), await measure(planted, {})];
    const ratio = (field) => `${together[field]} of ${alone[field]} (${(together[field] / alone[field]).toFixed(2)})`;
    const changed = together.ranks.filter((rank, at) => rank !== alone.ranks[at]).length;
    console.log(
      `  ${name}: recall calls ${ratio('calls')}, all judge calls ${ratio('all')}, characters read ${ratio('characters')}, ranks changed ${changed}`,
    );
  }
}

// The judges' prompts through a real model, against people's labels. It needs a server that speaks chat completions:
//   SEARCHPROOF_TEST_MODEL=SmolLM2-1.7B-Instruct; source .ci/model.sh; npm run bench -- judges
// The model is asked for by the name "judge", which matters to a server that holds several, such as Ollama.
// BENCH_ROWS sets the size of each seeded sample, and BENCH_PARTS names the parts to run, with commas between them.
// Each reply is shown on stderr as it comes.
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { dataRows, ONE_BY_ONE, plantedHits, seeded, share, shuffled, withProject } from './support/judged.mjs';

const { SEARCHPROOF_TEST_MODEL_URL: MODEL_URL, BENCH_ROWS = 100, BENCH_PARTS } = process.env;
const ROWS = Number(BENCH_ROWS);

const cutOff = new WeakSet();
let calls = 0;

// Unlike fetch, this waits for as long as a slow model takes.
async function judge(body) {
  const started = Date.now();
  const [response] = await once(
    request(`${MODEL_URL}/chat/completions`, { method: 'POST' }).end(JSON.stringify(body)),
    'response',
  );
  const reply = await text(response);
  const [choice] = JSON.parse(reply).choices ?? [];
  if (choice?.finish_reason === 'length') cutOff.add(body);
  const seconds = Math.round((Date.now() - started) / 1000);
  console.error(`    call ${++calls}, ${seconds} s: ${JSON.stringify(choice?.message.content ?? reply)}`);
  return reply;
}

const line = (what, figure) => console.log(`  ${what}: ${figure}`);

/** A reply that runs into the token limit is not asked for again, so it is counted here. The canaries are left out. */
function unreadable(asked, ungraded) {
  const holds = ({ messages }, words) => messages.at(-1).content.includes(words);
  const own = asked.filter((body) => !holds(body, 'the capital of Australia?'));
  const first = own.filter((body) => !holds(body, 'Your last reply could not be read'));
  const cut = first.filter((body) => cutOff.has(body)).length;
  const faulty = share(own.length - first.length + cut, first.length);
  line('  first replies that were unreadable or cut off', `${faulty}; ${cut} cut off; ${ungraded} left ungraded`);
}

/** For each question of the two sets, an answer that people passed and one that they failed, where it has both. */
function answerPairs() {
  const random = seeded(1);
  const byQuestion = new Map();
  for (const row of shuffled(
    ['nq301', 'evouna'].flatMap((set) => dataRows(`judged-answers/${set}.jsonl`)),
    random,
  ))
    byQuestion.set(row.question, { ...byQuestion.get(row.question), [row.human_correct ? 'right' : 'wrong']: row });
  return shuffled([...byQuestion.values()], random).filter(({ right, wrong }) => right && wrong);
}

async function check(what, rows, isPass) {
  await withProject({ rows, judge }, async (cli, asked) => {
    const { confusion, n, ungraded } = await cli('judges', 'check', 'rows.jsonl', '--yes', '--json');
    const { labels, counts } = confusion;
    const cells = counts.flatMap((row, a) => row.map((count, b) => [isPass(labels[a]), isPass(labels[b]), count]));
    const total = (test) => cells.reduce((sum, [people, judge, count]) => sum + (test(people, judge) ? count : 0), 0);
    line(
      `${what}, agreement with people`,
      share(
        total((people, judge) => people === judge),
        n,
      ),
    );
    line('  wrongly passed, and wrongly failed', `${total((a, b) => !a && b)} and ${total((a, b) => a && !b)}`);
    unreadable(asked, ungraded.length);
  });
}

const PARTS = {
  // Half are right and half wrong, so chance is 50%.
  answers() {
    const rows = answerPairs().map(({ right, wrong }, at) => (at % 2 ? right : wrong));
    return check('answers', rows.slice(0, ROWS), (label) => label === 'CORRECT');
  },

  // judged-results has no passages' text. In corpus-qa people wrote each question on one paragraph, which is so relevant.
  relevance() {
    let turn = 0;
    const { rows, hits, truth } = plantedHits(ROWS, ['one'], 1, () => turn++ % 2, seeded(2));
    const passages = rows.map(({ id, query, answers }) => ({
      query,
      answers,
      passage: hits.one.get(query)[0].text,
      human_grade: truth.get(`${id} one`) ? 3 : 1,
    }));
    return check('relevance, grade 2 or more', passages, (label) => Number(label) >= 2);
  },

  async comparing() {
    const pairs = answerPairs().slice(0, ROWS);
    const hitsOf = (side) =>
      new Map(pairs.map(({ [side]: row }) => [row.question, [{ url: 'https://example.com/', text: row.answer }]]));
    const rows = pairs.map(({ right }) => ({ query: right.question }));
    const hits = { right: hitsOf('right'), wrong: hitsOf('wrong') };
    await withProject({ rows, hits, judge, settings: { compare: true } }, async (cli, asked) => {
      const { head_to_head, first_position: first } = (await cli('run', '--yes', '--json')).comparisons;
      const [{ wins, ties, losses, ungraded }] = head_to_head;
      line('comparing, chose the answer that people passed', share(wins, wins + ties + losses));
      line('  ties, and the answer that people failed', `${ties} and ${losses}`);
      line('  readings that chose the first shown', share(Math.round(first.value * first.n), first.n));
      unreadable(asked, ungraded);
    });
  },

  async recall() {
    const random = seeded(3);
    const { truth, ...planted } = plantedHits(
      Math.ceil(ROWS / 4),
      ['a', 'b', 'c', 'd'],
      2,
      () => Math.floor(3 * random()),
      random,
    );
    for (const [way, more] of Object.entries({ together: {}, 'one by one': ONE_BY_ONE })) {
      const settings = { protocol: 'retrieval', results: 2, ...more };
      await withProject({ ...planted, judge, settings }, async (cli, asked) => {
        await cli('run', '--yes', '--json');
        const trials = await cli('export');
        const right = trials.filter(
          (it) => it.score !== null && (it.answer_rank ?? null) === truth.get(`${it.query_id} ${it.provider}`),
        );
        line(`recall, hits judged ${way}, trials with the right rank`, share(right.length, trials.length));
        unreadable(asked, trials.filter(({ score }) => score === null).length);
      });
    }
  },
};

export default async function judges() {
  if (!MODEL_URL) return line('skipped', 'set SEARCHPROOF_TEST_MODEL_URL to a model server');
  const names = BENCH_PARTS ? BENCH_PARTS.split(',') : Object.keys(PARTS);
  if (!names.every((name) => name in PARTS)) throw new Error(`BENCH_PARTS may name ${Object.keys(PARTS).join(', ')}.`);
  for (const name of names) await PARTS[name]();
}

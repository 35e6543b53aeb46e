import { run } from '../../src/index.js';
import { project } from '../support/project.js';
import { numberedQueries, numberOf, send, serve } from '../support/server.js';

export const MARKUP = '<b class="planted">bold</b>';
const LONG = `${MARKUP} ${'WIDE WORDS 漢字漢字 and more of them, '.repeat(40)}`;

/** A finished run of 24 setups in three bands, with names that differ only in the middle, and long texts everywhere. */
export async function crowd() {
  const server = await serve((request, response) => {
    const [i, setup] = [numberOf(request), Number(request.path.slice(1))];
    if (setup % 7 === 6 && i % 2 === 0) return send(response, 400, { error: LONG });
    const right = (i * 7 + setup * 5) % 12 > setup % 5;
    return {
      results: [{ url: `https://one.example/${i}`, title: LONG, text: `${right ? `answer${i}` : 'No.'} ${LONG}` }],
    };
  });
  const providers = Array.from({ length: 24 }, (_, at) => ({
    name: `enterprise-search:advanced/max_hit_characters=${1000 + at}/answer_model=a-model-with-a-very-long-name`,
    use: 'http',
    url: `${server.url}/${at}?q={{query}}`,
    usd_per_1k: 1 + at / 2,
    band: at < 16 ? 'web' : at < 21 ? 'news' : 'people and companies',
    notes: { plan: `number ${at}`, retention: LONG },
  }));
  const decision = { tasks_per_month: 2_000_000, current: providers[3].name };
  const folder = project({
    'queries.jsonl': numberedQueries(30, (i) => ({
      query: `question ${i} ${LONG.slice(0, 300)}`,
      type: i % 2 ? 'news' : 'people',
    })),
    'searchproof.yaml': { queries: 'queries.jsonl', retries: 0, providers, decision },
  });
  const { report } = await run({ config: folder.path('searchproof.yaml'), approve: () => true });
  return { ...folder, report };
}

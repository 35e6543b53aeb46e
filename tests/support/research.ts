import { between, grade, serveModel } from './model.js';
import { send, serve } from './server.js';

export const LOCAL_PAGES = { allow_hosts: ['127.0.0.1'], rate_per_second: 1000 };

const FILLER = 'The harbour office keeps its usual hours and publishes the tide tables every week. ';
const html = (title, text) =>
  `<html><head><title>${title}</title></head><body><article><p>${text}</p></article></body></html>`;

/** A site about a fictional ferry company. */
export function serveSite() {
  const pages = {
    '/fleet': html('The fleet', `Norvik Ferries runs 14 vessels on the strait. ${FILLER.repeat(8)}`),
    '/history': html(
      'History',
      `${FILLER.repeat(900)} The company was founded in 1962 by Ada Lind. ${FILLER.repeat(300)}`,
    ),
  };
  return serve(({ path }, response) => {
    const type = { 'content-type': 'text/html' };
    if (pages[path]) return send(response, 200, pages[path], type);
    if (path === '/grounding-api-redirect/expired') return send(response, 404, 'Gone.', type);
    if (path === '/moved' || path.startsWith('/grounding-api-redirect/'))
      return send(response, 302, '', { location: '/fleet' });
    return send(response, path === '/private' ? 403 : 404, 'No.', type);
  });
}

/** Of its five cited claims two hold, one is contradicted, one is not on its page, and one cites a dead page. */
export const ferryReport = ({ url }) => `# Norvik Ferries

I will now write up what I found. Norvik Ferries runs 14 vessels [1]. Ada Lind founded the company in 1962.[2]
It runs 40 vessels in winter [1]. Its ferries burn only hydrogen [1]. Its profit doubled last year [3].
Most passengers travel with a car.

## Sources
1. The fleet. ${url}/fleet?utm_source=x
2. History. ${url}/history
3. Accounts. ${url}/gone
`;

/** A judge of the ferry report. It claims support for the hydrogen too, with words that are on no page. */
export function serveClaimJudge() {
  return serveModel(({ user }) => {
    const sentences = between('sentences', user);
    if (sentences) return JSON.stringify({ not_claims: sentences.startsWith('1. I will') ? [1] : [] });
    const claim = between('claim', user);
    if (!claim) return grade(between('answer', user).includes('1962') ? 'CORRECT' : 'INCORRECT');
    if (claim.includes('Australia'))
      return grade(claim.includes('Canberra') ? 'supported' : 'contradicted', { quote: 'Canberra is the capital' });
    if (claim.includes('40')) return grade('contradicted', { quote: 'runs 14 vessels on the strait' });
    if (claim.includes('hydrogen')) return grade('supported', { quote: 'The ferries burn only hydrogen.' });
    return grade('supported', { quote: claim.includes('1962') ? 'founded in 1962 by Ada Lind' : 'runs 14 vessels' });
  });
}

/** Exa's job API. `status(job, response)` gives the fields of a poll's reply; `job` has `query`, `number` and `polls`. */
export async function serveJobs(status) {
  const jobs = [];
  const server = await serve((request, response) => {
    if (request.path === '/agent/runs') {
      jobs.push({ query: request.json.query, number: jobs.length, polls: 0, cancelled: false });
      return { id: `job${jobs.length - 1}`, status: 'queued' };
    }
    const job = jobs[Number(request.path.match(/job(\d+)/)[1])];
    if (request.path.endsWith('/cancel')) {
      job.cancelled = true;
      return { id: `job${job.number}`, status: 'cancelled' };
    }
    job.polls++;
    const fields = status(job, response);
    return fields && { id: `job${job.number}`, ...fields };
  });
  return {
    ...server,
    jobs,
    provider: { name: 'exa', use: 'exa-research', base_url: server.url, api_key: 'exa-secret-key' },
  };
}

export const completed = (text, usd = 0.25) => ({ status: 'completed', output: { text }, costDollars: { total: usd } });

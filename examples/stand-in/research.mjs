// Research jobs in two vendors' formats. Each is done at the first poll, and has faults planted at random.
import { FACTS, factFor } from './facts.mjs';
import { chance } from './search.mjs';
import { ORIGIN, storyOf } from './site.mjs';

function report(vendor, job) {
  const { company } = FACTS.find(({ id }) => id === job) ?? {};
  if (!company) return 'The stand-in knows nothing on this subject.';
  const claims = FACTS.filter((fact) => fact.company === company).map((fact) => ({
    sentence: chance(0.15, vendor, job, fact.id) ? fact.sentence.replace(fact.answer, 'Someone Else') : fact.sentence,
    url: chance(0.1, fact.id, job, vendor) ? `${ORIGIN}/gone/${fact.id}` : storyOf(fact).url,
  }));
  const text = claims.map(({ sentence }, at) => `${sentence.slice(0, -1)} [${at + 1}].`).join(' ');
  return `${text}\n\n## Sources\n\n${claims.map(({ url }, at) => `${at + 1}. ${url}\n`).join('')}`;
}

/** The reply to a job's submit or poll, or nothing if the request is neither. */
export function research({ pathname }, body) {
  const [, api, polled, result] = pathname.match(/^\/(agent|v1\/tasks)\/runs(?:\/([^/]+))?(\/result)?$/) ?? [];
  if (!api) return undefined;
  const job = polled ?? factFor(body.query ?? body.input)?.id ?? 'unknown';
  const status = polled ? 'completed' : 'queued';
  if (api === 'agent') return { id: job, status, ...(polled && { output: { text: report('exa', job) } }) };
  return result ? { output: { content: report('parallel', job) } } : { run_id: job, status };
}

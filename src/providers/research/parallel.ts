import { valueAt } from '../hits.js';
import { asText, listAt, type ResearchVendor, sourcesIn, textAt, unfinished } from './vendor.js';

const PROCESSORS: Record<string, number> = {
  pro: 0.1,
  lite: 0.005,
  base: 0.01,
  core: 0.025,
  core2x: 0.05,
  ultra: 0.3,
  ultra2x: 0.6,
  ultra4x: 1.2,
  ultra8x: 2.4,
};

export const parallel: ResearchVendor = {
  use: 'parallel-research',
  title: 'Parallel',
  modes: [...Object.keys(PROCESSORS), ...Object.keys(PROCESSORS).map((name) => `${name}-fast`)],
  origin: 'https://api.parallel.ai',
  keys: ['PARALLEL_API_KEY'],
  headers: (key) => ({ 'x-api-key': key }),
  path: '/v1/tasks/runs',
  suffixes: { poll: '', result: '/result' },
  prices: { source: "Parallel's pricing page", date: '2026-11-10' },
  tariff: (fields) => ({ perJob: PROCESSORS[textAt(fields, 'processor').replace(/-fast$/, '')] }),
  // Without this task_spec, the result is a JSON object rather than a report.
  fields: (input, processor) => ({ input, processor, task_spec: { output_schema: { type: 'text' } } }),
  state(body) {
    const output = body.basis ? body : body.output;
    if (output) {
      // Markers point to the report's own list of references, never into `basis`.
      const unplaced = sourcesIn(listAt(output, 'basis').flatMap((field) => listAt(field, 'citations')));
      return { status: 'done', draft: { text: asText(valueAt(output, 'content')), unplaced } };
    }
    const [id, status] = [textAt(body, 'run_id'), textAt(body, 'status')];
    if (status === 'completed' && id) return { status: 'ready', id };
    return unfinished(id, status, textAt(body, 'error.message'));
  },
  usage: () => ({}),
  meaning: (status, body) => (status === 403 && /processor/i.test(body) ? 'refused' : undefined),
};

import { expect, it } from 'vitest';
import { bench, reader, searcher } from '../../support/model-run.js';
import { numberedQueries, numberOf } from '../../support/server.js';

const find = (request) => ({
  results: [{ url: 'https://a.example/', title: 'A', text: `answer${numberOf(request)}`, date: '2024-05-06' }],
});
const sawDate = ({ user, toolResults }) => [user, ...toolResults].join('').includes('<date>2024-05-06');

it.each([
  ['lookup', reader, 2],
  ['agent', searcher, 1],
])('shows the dates of hits under %s', async (protocol, writer, times) => {
  const queries = numberedQueries(2, (i) => ({ time_sensitive: i === 0 }));
  const { run, llm } = await bench({ queries, find, models: { writer }, settings: () => ({ protocol }) });
  expect((await run()).method.settings.answer_dates_prompt).toBe('v1');
  expect(llm.askedOf('writer').filter(sawDate)).toHaveLength(times);
});

it('passes a German refusal on an unanswerable row', async () => {
  const queries = [{ id: 'q', query: 'Wann wurde Atlantis 7 gegründet?', unanswerable: true }];
  const { run } = await bench({ queries, find, models: { writer: () => 'Ich konnte die Antwort nicht finden.' } });
  expect((await run()).unanswerable.providers[0].metrics.accuracy.value).toBe(1);
});

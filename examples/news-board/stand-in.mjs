// Answers in five vendors' formats on this machine. Each knows a different, arbitrary four fifths of the stories.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const rows = readFileSync(new URL('queries.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const WORDING = { funding: 'raised a round led by', deal: 'acquired', hire: 'named as finance chief' };

function stories(vendor, isAsked) {
  const isKnown = ({ id }) => createHash('sha256').update(`${vendor} ${id}`).digest()[0] < 205;
  return rows
    .filter((row) => isAsked(row) && isKnown(row))
    .map(({ id, type, answers, company_domain }) => ({
      url: `https://news.example/${id}`,
      title: `News from ${company_domain}`,
      story: `The company ${WORDING[type]} ${answers[0]}.`,
    }));
}

function reply({ pathname, searchParams }, body) {
  const question = body.objective ?? body.query ?? searchParams.get('q');
  const found = (vendor, shape) =>
    stories(vendor, ({ query }) => query === question).map(({ story, ...page }) => ({ ...page, ...shape(story) }));
  if (body.objective) return { results: found('parallel', (story) => ({ excerpts: [story] })) };
  if (body.scope) return { documents: found('seltz', (content) => ({ content })) };
  if (body.numResults) return { results: found('exa', (story) => ({ highlights: [story] })) };
  if (question) return { results: found('brave', (description) => ({ description })) };

  const categories = searchParams.getAll('categories[]');
  const events = stories(
    'predictleads',
    ({ company_domain, pattern }) => pathname.includes(`/${company_domain}/`) && categories.includes(pattern),
  );
  return {
    data: events.map(({ url, story }) => ({
      attributes: { summary: story },
      relationships: { most_relevant_source: { data: { id: url } } },
    })),
    included: events.map(({ url, title }) => ({ id: url, attributes: { url, title } })),
  };
}

const server = createServer(async (request, response) => {
  const body = JSON.parse((await text(request)) || '{}');
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(reply(new URL(request.url, 'http://127.0.0.1'), body)));
});
server.listen(Number(process.argv[2] ?? 8787), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});

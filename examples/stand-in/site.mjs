// The fictional web: a story for each fact, a profile of each company, and three pages that misbehave.
import { FACTS } from './facts.mjs';

export const ORIGIN = 'http://127.0.0.1:8787';

export const storyOf = ({ id, company, sentence }) => ({
  url: `${ORIGIN}/news/${id}`,
  title: `News from ${company}`,
  text: `${sentence} The company confirmed it in a statement to its staff and customers.`,
});

export const profileOf = ({ company }) => ({
  url: `${ORIGIN}/about/${company.toLowerCase()}`,
  title: `About ${company}`,
  text: `${company} is a young company. Its site lists its products, its offices and its open jobs.`,
});

const PAGES = FACTS.flatMap((fact) => [storyOf(fact), profileOf(fact)]);

export function servePage({ href, pathname }, response) {
  if (pathname.startsWith('/old/')) return response.writeHead(301, { location: pathname.replace('old', 'news') }).end();
  const page = PAGES.find(({ url }) => url === href);
  if (!page) return response.writeHead(pathname === '/members' ? 403 : 404).end();
  const head = `<title>${page.title}</title><meta property="article:published_time" content="2026-03-04">`;
  response
    .writeHead(200, { 'content-type': 'text/html' })
    .end(`<html><head>${head}</head><body><p>${page.text}</p></body></html>`);
}

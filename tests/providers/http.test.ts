import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { send, serve } from '../support/server.js';

const QUERY = 'a&b=c #1 "q" \\ 100% $& {{results}} ${HOME} 中\n+';

describe('the http provider', () => {
  it('sends the query unchanged in a URL, a JSON body and a form, and reads the fields that it is told to', async () => {
    const items = [
      { link: 'https://a.example', meta: { name: 'T' }, parts: ['one', 'two'], when: '2026-01-02T03:04:05', id: 7 },
      null,
      { link: 'https://b.example' },
      { link: 'https://c.example' },
    ];
    const server = await serve(() => ({ data: { items } }));
    const common = (name) => ({
      name,
      use: 'http',
      url: `${server.url}/${name}`,
      hits: { path: 'data.items', url: 'link', title: 'meta.name', text: 'parts', date: 'when' },
    });
    const providers = [
      { ...common('url'), url: `${server.url}/url?q={{query}}&n={{results}}`, params: { lang: 'en' } },
      { ...common('json'), body: { search: { q: '{{query}}' }, n: '{{results}}' }, params: { search: { deep: true } } },
      { ...common('text'), body: '{"q": "{{query}}"}' },
      { ...common('form'), headers: { 'Content-Type': 'application/x-www-form-urlencoded' }, body: { q: '{{query}}' } },
    ];
    const user = project(
      { 'q.jsonl': [{ query: QUERY, answers: ['two'] }], 'searchproof.yaml': { results: 2, providers } },
      { TZ: 'Asia/Tokyo' },
    );
    const report = await user.json(['run', 'q.jsonl']);
    const sent = Object.fromEntries(server.requests.map((request) => [request.path.slice(1), request]));
    expect(Object.fromEntries(sent.url.params)).toEqual({ q: QUERY, n: '2', lang: 'en' });
    expect(sent.json.json).toEqual({ search: { q: QUERY, deep: true }, n: 2 });
    expect(sent.text.json).toEqual({ q: QUERY });
    expect(new URLSearchParams(sent.form.body).get('q')).toBe(QUERY);
    expect((await user.trials())[0]).toMatchObject({
      success: true,
      hits: [
        { url: 'https://a.example', title: 'T', text: 'one\ntwo', date: '2026-01-02T03:04:05.000Z', id: '7' },
        { url: 'https://b.example' },
      ],
    });
    expect(report.warnings.map(({ code }) => code)).toContain('malformed_hits');
  });

  it('calls a misspelt field an error, which a rescore mends without a call', async () => {
    const server = await serve(() => ({
      results: ['x', 'y'].map((id) => ({ url: `https://${id}.example`, body: 'gold' })),
    }));
    const settings = (text) => ({ providers: [{ use: 'http', url: `${server.url}/?q={{query}}`, hits: { text } }] });
    const user = project({ 'q.jsonl': [{ query: 'q', answers: ['gold'] }], 'searchproof.yaml': settings('bdoy') });
    expect((await user.json(['run', 'q.jsonl'])).providers[0].failures[0].example).toMatch(/"bdoy".*url, body/);
    user.write('searchproof.yaml', settings('body'));
    expect((await user.json(['rescore'])).providers[0].metrics['ar@1'].value).toBe(1);
    expect(server.requests).toHaveLength(1);
  });

  it('sends no key along a redirect to another origin', async () => {
    const other = await serve(() => ({ results: [] }));
    const server = await serve((_, response) => send(response, 302, '', { location: other.url }));
    const providers = [{ use: 'http', url: `${server.url}/?q={{query}}`, headers: { 'x-api-key': 'secret-value' } }];
    const report = await project({
      'q.jsonl': [{ query: 'q', answers: ['a'] }],
      'searchproof.yaml': { providers },
    }).json(['run', 'q.jsonl']);
    expect(report.providers[0].trials.empty).toBe(1);
    expect(other.requests[0].headers).not.toHaveProperty('x-api-key');
  });
});

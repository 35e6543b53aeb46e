import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { numberedQueries, results, serve } from '../support/server.js';

const HTTP = 'providers:\n  - name: docs\n    use: http\n    url: "http://127.0.0.1:9/?q={{query}}"\n';

describe('a mistake in the settings', () => {
  it.each([
    ['a misspelt key', `${HTTP}concurency: 4`, /yaml:5: .*"concurency".*Did you mean "concurrency"/],
    ["a misspelt key of a provider's", `${HTTP}    hits: { titel: name }`, /yaml:5: .*Did you mean "title"/],
    ['a misspelt provider', 'providers:\n  - lokal', /yaml:2: .*Did you mean "local"/],
    ['a misspelt mode', 'providers:\n  - { use: "local:trigrams", corpus: c }', /yaml:2: .*Did you mean "trigram"/],
    ['a misspelt value', `${HTTP}protocol: retreival`, /yaml:5: .*Did you mean "retrieval"/],
    ['a number out of range', `${HTTP}results: 0`, /yaml:5: "results"/],
    ['a missing key', 'providers:\n  - use: local', /yaml:2: "corpus" is missing/],
    ['a tab', 'providers:\n\t- local', /yaml:2: .*spaces/],
    ['a variable that is not set', `${HTTP}    api_key: \${DOCS_KEY}`, /yaml:5: .*DOCS_KEY is not set.*\.env/],
    ['a request without the query', HTTP.replace('{{query}}', 'x'), /yaml:2: .*never sends the query/],
    ['one name twice', `${HTTP}  - { name: docs, use: local, corpus: c }`, /yaml:5: Two providers/],
    ['a budget with an unknown price', `${HTTP}budget_usd: 1`, /usd_per_1k/],
  ])('gives exit 2 with its place and fix: %s', async (_, yaml, message) => {
    const user = project({ 'searchproof.yaml': yaml, 'q.jsonl': numberedQueries(1) });
    const { code, stdout, stderr } = await user.cli(['run', 'q.jsonl']);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n +at /);
  });
});

describe('the settings', () => {
  it('resolve paths and .env beside the file, store no key, and are not needed again for a report or a rescore', async () => {
    const server = await serve(() => results(0));
    const providers = [
      { name: 'named', use: 'http', url: `${server.url}/?q={{query}}`, headers: { 'x-custom': '${DOCS}' } },
      {
        name: 'written',
        use: 'http',
        url: `${server.url}/?q={{query}}&api_key=written-secret-1`,
        api_key: 'written-secret-2',
      },
    ];
    const user = project({
      'team/s.yaml': { queries: 'q.jsonl', providers },
      'team/.env': 'DOCS="from-dot-env-1"\n',
      'team/q.jsonl': numberedQueries(1),
    });
    const first = await user.json(['-c', 'team/s.yaml', 'run']);
    expect(server.requests.map(({ headers }) => headers['x-custom'] ?? headers.authorization).sort()).toEqual([
      'Bearer written-secret-2',
      'from-dot-env-1',
    ]);
    expect([user.filesWith('from-dot-env'), user.filesWith('written-secret')]).toEqual([
      ['team/.env'],
      ['team/s.yaml'],
    ]);
    expect(first.providers[0].configuration.headers).toEqual({ 'x-custom': '${DOCS}' });
    user.write('team/.env', '');
    expect((await user.json(['report', '-c', 'team/s.yaml'])).providers).toEqual(first.providers);
    expect((await user.json(['rescore', '--store', 'team/.searchproof/store.db'])).providers).toEqual(first.providers);
  });
});

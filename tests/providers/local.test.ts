import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeWithData, sharedData } from '../support/needs.js';
import { project, providerIn } from '../support/project.js';

const engines = (corpus) =>
  ['stemmed', 'trigram', 'titles'].map((mode) => ({ name: mode, use: 'local', mode, corpus }));

describe('the local provider', () => {
  it('searches a folder by passage, in modes that differ', async () => {
    const user = project({
      'docs/guide.md': `# Handbook\n\n${'Nothing to see here. '.repeat(400)}Invoices are archived in Lisbon.`,
      'docs/deep/page.html':
        '<title>Kitchens</title><script>var secret = "Oslo"</script><p>The dishwasher is made by Zanth&eacute;.</p>',
      'docs/thai.txt': 'สำนักงานใหญ่ตั้งอยู่ที่เชียงใหม่',
      'q.jsonl': [
        { id: 'stem', query: 'archiving invoice', answers: ['Lisbon'] },
        { id: 'typo', query: 'dishwahser', answers: ['Zanthe'] },
        { id: 'script', query: 'kitchens "secret" OR (', answers: ['Oslo'] },
        { id: 'thai', query: 'สำนักงานใหญ่อยู่ที่ไหน', answers: ['เชียงใหม่'] },
      ],
      'searchproof.yaml': { queries: 'q.jsonl', providers: engines('docs') },
    });
    await user.json(['run']);
    const trials = await user.trials();
    const right = (name) =>
      trials
        .filter(({ provider, success }) => provider === name && success)
        .map(({ query_id }) => query_id)
        .sort();
    expect(right('stemmed')).toEqual(['stem', 'thai']);
    expect(right('trigram')).toEqual(['stem', 'thai', 'typo']);
    expect(right('titles')).toEqual([]);
    expect(Math.max(...trials.flatMap(({ hits }) => hits.map(({ text }) => text.length)))).toBeLessThanOrEqual(1500);
  });

  it('runs the bundled example with no key', async () => {
    const config = join(import.meta.dirname, '../../examples/demo/searchproof.yaml');
    const { code, stdout } = await project().cli(['run', '-c', config, '--store', 'store.db', '--full']);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Verdict\nChoose /);
    expect(stdout).toContain('█');
  });
});

describeWithData('the local provider on XQuAD', () => {
  it.each(['en', 'zh'])('finds the answer in the top five for 97 in 100 questions in %s', async (language) => {
    const user = project({
      'searchproof.yaml': { providers: engines(sharedData('corpus-qa', language, 'corpus.jsonl')) },
    });
    const report = await user.json(['run', sharedData('corpus-qa', language, 'queries.jsonl')]);
    expect(providerIn(report, 'stemmed').metrics['ar@5'].value).toBeGreaterThanOrEqual(0.97);
    expect([report.verdicts[0].pick, ...report.verdicts[0].tied]).not.toContain('titles');
  });
});

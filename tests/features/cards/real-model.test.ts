import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { missingSections, readCard } from '../../../src/features/cards/card/format.js';
import { describeWithModel, realModel } from '../../support/llama.js';
import { fromJsonl, project } from '../../support/project.js';
import { httpProvider, serve } from '../../support/server.js';
import { article, LOOPBACK_PAGES, serveSite } from '../../support/site.js';

describeWithModel('with a real small model', () => {
  it('builds a card that it flags for a person, and takes no grade from a judge that is cut off', {
    timeout: 900_000,
  }, async () => {
    const text = 'Ada Roe has been the chief executive of Fernwick since March 2021.';
    const site = await serveSite({ '/2021/03/04/news': article('New chief', text) });
    const search = await serve(() => ({ results: [{ url: `${site.url}/2021/03/04/news`, title: 'New chief', text }] }));
    const model = realModel({ max_output_tokens: 24 });
    const user = project({
      'queries.jsonl': [{ query: 'Who is the chief executive of Fernwick?', recency_aware: true }],
      'searchproof.yaml': {
        queries: 'queries.jsonl',
        pages: LOOPBACK_PAGES,
        max_tool_calls: 2,
        providers: [httpProvider('one', search)],
        models: { answer: realModel({ max_output_tokens: 512 }), judge: model },
      },
    });
    expect(await user.json(['cards', 'build'])).toMatchObject({ built: 1, to_verify: 1, failed: [] });
    const [row] = fromJsonl(readFileSync(user.path('queries.jsonl'), 'utf8'));
    expect(missingSections(readCard(row.scoring_card))).toEqual([]);
    expect(row.scoring_card).toContain('Ada Roe');

    const report = await user.json(['run'], { code: 3 });
    expect(report.run).toMatchObject({ protocol: 'cards', complete: false });
    expect(report.providers[0].trials).toMatchObject({ pending: 1, ungraded: 0 });
    expect(JSON.stringify(report.warnings)).toContain('has given no reply that can be graded');
  });
});

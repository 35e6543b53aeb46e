import { describe, expect, it } from 'vitest';
import { Review } from '../../../src/features/review/desk.js';
import { loadRunData } from '../../../src/protocols/composed.js';
import { withStore } from '../../../src/store/store.js';
import { between } from '../../support/model.js';
import { providerIn } from '../../support/project.js';
import { card, codes, daysAgo, rows, world } from './world.js';

const scoreOf = (report, name) => providerIn(report, name).metrics.card_score;
const reviewing = (user, work) =>
  withStore(user.path('.searchproof/store.db'), { create: false }, async (store) =>
    work(new Review(await loadRunData(store, await store.runs.find()))),
  );

describe('the cards protocol', () => {
  it('scores the mean weight, shows the counts by category, and warns when the weights decide', async () => {
    const given = {
      zebrafind: ['Complete', 'Complete', 'Related', 'fail'],
      yakseek: ['Partial', 'Partial', 'Partial', 'Irrelevant'],
    };
    const queries = [
      ...rows(4, (i) => ({ category: i < 2 ? 'funding' : 'people' })),
      { id: 'bare', query: 'question 0 again' },
    ];
    const { user, search, set } = await world({ queries, levels: (name, i) => given[name][i] });
    const report = await user.json(['run', '--yes']);
    expect(report.run).toMatchObject({ protocol: 'cards', headline: 'card_score' });
    expect(scoreOf(report, 'zebrafind')).toMatchObject({ value: expect.closeTo(2.15 / 4), n: 4 });
    expect(scoreOf(report, 'yakseek').value).toBeCloseTo(2.55 / 4);
    expect(providerIn(report, 'zebrafind').trials).toMatchObject({ answered: 3, error: 1, ungraded: 1 });
    expect(report.cards.providers[1]).toEqual({
      name: 'zebrafind',
      complete: 2,
      partial: 0,
      related: 1,
      irrelevant: 0,
      failed: 1,
    });
    expect(report.cards.categories[1]).toMatchObject({
      category: 'people',
      providers: [
        { partial: 1, irrelevant: 1 },
        { related: 1, failed: 1 },
      ],
    });
    expect(codes(report)).toEqual(expect.arrayContaining(['weights_decide', 'no_card']));
    expect(codes(report)).not.toContain('canary_failed');
    expect((await user.cli(['report', '--full'])).stdout).toMatch(/people +zebrafind +7\.5%/);

    set({ cards: { weights: { partial: 0.5, related: 0 } } });
    const again = await user.json(['rescore', '--yes']);
    expect(scoreOf(again, 'yakseek').value).toBeCloseTo(1.5 / 4);
    expect(again.run.series).not.toBe(report.run.series);
    expect(search.requests).toHaveLength(10);
  });

  it('shows each model only what it may see', async () => {
    const queries = rows(2, (i) => ({
      recency_aware: i === 1,
      scoring_card: card({ time: 'historical, the secret year' }),
    }));
    const { user, llm, search, site } = await world({ queries, settings: { results: 11 } });
    const report = await user.json(['run', '--yes']);
    expect(search.requests.map(({ params }) => params.get('q')).sort()).toEqual([
      'question 0',
      'question 0',
      'question 1',
      'question 1',
    ]);
    expect(JSON.stringify(llm.asked.map(({ request }) => request.json))).not.toMatch(/zebrafind|yakseek|2001-02-03/);
    const about = (model, i) => llm.askedOf(model).filter(({ user }) => between('query', user) === `question ${i}`);
    for (const { user: input, request } of llm.askedOf('answerer')) {
      expect(request.body).not.toContain('secret');
      expect(input.match(/<result>/g)).toHaveLength(10);
      expect(input).toContain(`<url>${site.url}/news</url>`);
    }
    expect(about('answerer', 0)[0].user).not.toMatch(/<date>|temporal_intent/);
    const [dated] = about('answerer', 1);
    expect(between('temporal_intent', dated.user)).toBe('historical');
    expect(dated.user.match(/<date>.*/g)).toEqual([`<date>${daysAgo(10)}</date>`]);
    expect(dated.system).toContain('where and when');
    expect(about('judge', 0)[0].user).toContain('C1. Does it meet the secret criterion?');
    expect(about('judge', 0)[0].user).not.toContain('source_dates');
    expect(between('source_dates', about('judge', 1)[0].user)).toContain(`/news published ${daysAgo(10)}`);

    expect(site.asked('/news')).toBe(1);
    const figures = (name) =>
      ['median_result_age_days', 'dated_pages', 'date_agreement'].map(
        (it) => providerIn(report, name).metrics[it].value,
      );
    expect([figures('zebrafind'), figures('yakseek')]).toEqual([
      [10, 1 / 11, 1],
      [10, 1 / 11, 0],
    ]);
    expect(codes(report)).not.toContain('weights_decide');
  });

  it('refuses a card that cannot grade, before any search', async () => {
    const { user, search } = await world({ queries: rows(1, () => ({ scoring_card: 'A good answer.' })) });
    expect(await user.cli(['run', '--yes'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"q0" has no COMPLETENESS'),
    });
    expect(search.requests).toEqual([]);
  });

  it('lets people set levels, and verify, reject or correct a financial card', async () => {
    const queries = rows(3, (i) => ({ scoring_card: card({ more: i > 0 ? `REFERENCE ANSWER: $${i} million` : '' }) }));
    const { user, llm } = await world({ queries });
    await user.json(['run', '--yes']);
    await reviewing(user, async (review) => {
      const itemOf = (items, i) => items.find(({ fields }) => fields[0].text === `question ${i}`);
      const queue = { grader: 'ana', kind: 'card', pile: 'queue' };
      const waiting = await review.next(queue, 10);
      expect(waiting).toHaveLength(2);
      const text = itemOf(waiting, 2).fields[1].text.replace('$2 million', '$7 million');
      await review.record(queue, [
        { subject: itemOf(waiting, 1).subject, value: 'wrong' },
        { subject: itemOf(waiting, 2).subject, value: 'verified', text },
      ]);
      const sitting = { grader: 'ana', kind: 'level' };
      await review.record(sitting, [{ subject: itemOf(await review.next(sitting, 10), 0).subject, value: 'Related' }]);
    });
    const report = JSON.parse((await user.cli(['report', '--format', 'json'])).stdout);
    expect(scoreOf(report, 'yakseek')).toMatchObject({ value: 0.15, n: 1 });
    expect(codes(report)).toEqual(expect.arrayContaining(['card_rejected', 'card_corrected']));
    const rescored = await user.json(['rescore', '--yes']);
    expect(scoreOf(rescored, 'yakseek')).toMatchObject({ value: 0.575, n: 2 });
    expect(rescored.providers[0].metrics.card_score_verified).toMatchObject({ value: 1, n: 1 });
    expect(llm.askedOf('judge').at(-1).user).toContain('$7 million');
  });
});

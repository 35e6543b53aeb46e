import { allDone } from '../../core/collections.js';
import { DAY_MS } from '../../core/dates/calendars.js';
import type { Hit } from '../../core/hit.js';
import { readPage, readsPages } from '../../engine/pages/pages.js';
import { runDate } from '../../engine/run-date.js';
import type { Step } from '../../engine/stage.js';

/** Raise it with any change to how a page's date is found. */
export const DATE_METHOD = 'from the page, rules 1';

const daysBetween = (from: string, to: string): number =>
  Math.round((Date.parse(to) - Date.parse(from.slice(0, 10))) / DAY_MS);

/** Gives the hits with each page's own date, or none, in place of the provider's. Measures their age and the provider's dates. */
export const datePages: Step<[hits: Hit[]], Hit[]> = {
  describe: async (setup) => (readsPages(setup) ? { method: { publication_dates: DATE_METHOD } } : {}),
  async run({ session }, hits) {
    const pages = await allDone(hits.map(({ url }) => readPage(session, url, { lookUp: false })));
    const today = (await runDate(session)) ?? '';
    const dates = pages.map(({ published }) => published?.date ?? null);
    // A day's gap can be a time zone.
    const agreements = hits.flatMap(({ date }, at) =>
      date && dates[at] ? Math.abs(daysBetween(date, dates[at])) <= 1 : [],
    );
    const ages = dates.flatMap((date) => (date ? Math.max(0, daysBetween(date, today)) : []));
    return {
      value: hits.map((hit, at) => ({ ...hit, date: dates[at] ?? null })),
      facts: { ages },
      detail: {
        published: pages.map(({ published }) => published && { date: published.date, source: published.source }),
      },
      measures: {
        result_age_days: [ages.reduce((total, age) => total + age, 0), ages.length],
        dated_pages: [ages.length, hits.length],
        dated_by_provider: [hits.filter(({ date }) => date).length, hits.length],
        date_agreement: [agreements.filter(Boolean).length, agreements.length],
      },
    };
  },
};

import { allDone } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import { fieldValues, type Query } from '../../core/query.js';
import type { Trial } from '../../core/trial.js';
import { pageKey, sourceRules } from '../../core/urls.js';
import { shorten } from '../../core/words.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { pageHash, pageOf } from '../../engine/judging/copies.js';
import { readable } from '../../engine/judging/fence.js';
import { goldOf } from '../../engine/judging/quantity.js';
import { readPage, readsPages, storedPage } from '../../engine/pages/pages.js';
import type { Session } from '../../engine/session.js';
import type { Stage, Step } from '../../engine/stage.js';
import { recallByRules, recallsInPool } from '../answers/index.js';
import type { Trace } from './facts.js';

const SAID_LENGTH = 200;

/** The pages that a query names as its sources. A bare domain names none. */
function namedPages(query: Query): Set<string> {
  const sources = [...(sourceRules(query.acceptable_sources) ?? []), ...fieldValues(query, 'reference_urls')];
  return new Set(sources.map(pageKey).filter((page) => page.includes('/')));
}

/** Each hit's whole page, or '' where the run has not read it. Pages are fetched only if the settings ask for that. */
async function pageTexts(session: Session, hits: Hit[]): Promise<string[]> {
  const fetches = readsPages(session);
  if (!fetches && !session.config.settings.check_citations) return [];
  const pages = hits.map(({ url }) => (fetches ? readPage(session, url, { lookUp: false }) : storedPage(session, url)));
  return (await allDone(pages)).map((page) => (page?.status === 'live' ? page.text : ''));
}

/** A model judge finds the rank only once every provider's hits are in. */
function withRecalledRank(trial: Trial): Trial {
  const { facts, detail } = trial;
  if (!facts.trace || !facts.recalledInPool) return trial;
  const { answerRank } = detail;
  const found = answerRank ? { fetchedRank: undefined, namedRank: undefined } : {};
  return { ...trial, facts: { ...facts, trace: { ...facts.trace, answerRank, ...found } } };
}

/**
 * Notes where the trial's results held the answer, so that a report can tell why it was missed.
 * `read` is what the answering model saw of the hits. Unless `recall` has `recalled` it, the rules look for the answer.
 */
export const traceAnswer: Step<[read?: readonly Hit[], options?: { recalled: boolean }]> = {
  async run(trial, read, { recalled } = { recalled: false }) {
    const { session, query, detail } = trial;
    if (query.unanswerable) return {};
    const { hits, answer } = detail;
    const answers = goldOf(query);
    const answerRank = !recalled && answers.length > 0 ? recallByRules(trial, hits) : detail.answerRank;
    const trace: Trace = { pages: hits.map(pageHash), answerRank, read: read?.length };
    if (answer) trace.said = shorten(answer, SAID_LENGTH);

    const finder = answerFinder(answers);
    const holdsAnswer = ({ title, text }: Hit): boolean => finder(text) || finder(title);
    // Where no model answers, it is the judge that reads a hit only so far. Qrels read nothing.
    const { qrels, max_hit_characters } = trial.config.settings;
    const seen = read ?? (qrels === undefined ? hits.map((hit) => readable(hit, max_hit_characters)) : []);
    if (!seen.some(holdsAnswer)) trace.cutRank = hits.slice(0, seen.length).findIndex(holdsAnswer) + 1 || undefined;
    if (!answerRank) {
      const texts = answers.length > 0 ? await pageTexts(session, hits) : [];
      const named = namedPages(query);
      trace.fetchedRank = texts.findIndex((text) => text !== '' && finder(text)) + 1 || undefined;
      trace.namedRank = hits.findIndex((hit, index) => named.has(pageOf(hit)) && !texts[index]) + 1 || undefined;
    }
    return { facts: { trace }, detail: { answerRank } };
  },
};

/** Follows `recall`, whose ranks a model gives only once the query's trials are pooled. */
export const traceRecall: Stage = {
  pool: { wanted: recallsInPool, run: async (_, __, trials) => trials.map(withRecalledRank) },
};

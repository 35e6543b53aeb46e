import type { AnsweredBy } from '../../config/registry.js';
import { type Hit, onlyAnId } from '../../core/hit.js';
import type { Trial } from '../../core/trial.js';
import { clip, fence, fenceHits, readable } from '../../engine/judging/fence.js';
import { withoutCitations } from '../research/index.js';

/** About 25,000 tokens of one answer or report. */
const MOST_CHARACTERS = 100_000;

/** What is compared of one trial. It names no provider. */
export interface Output {
  /** Decides a comparison with no judge: a failure is below a blank answer, which is below anything else. */
  standing: 0 | 1 | 2;
  /** As people read it. */
  text: string;
  /** As a judge reads it, between these tags. */
  fenced(tag: string): string;
}

const withoutCampaigns = (text: string): string =>
  text.replace(/https?:\/\/[^\s<>)\]]+/g, (url) => readable({ url, title: '', text: '', date: null }, 0).url);

function written(given: string): Output {
  const text = clip(given.trim(), MOST_CHARACTERS);
  return { standing: text === '' ? 1 : 2, text, fenced: (tag) => fence(tag, text) };
}

function listed(hits: Hit[], characters: number): Output {
  const shown = hits
    .map((hit) => readable(hit, characters))
    .map(({ title, url, date, text }, at) => [`${at + 1}. ${title}`, url, date, text].filter(Boolean).join('\n'));
  return {
    standing: 2,
    text: shown.join('\n\n') || 'The search found nothing.',
    fenced: (tag) => `<${tag}>\n${fenceHits(hits, { characters, urls: true, dates: true })}\n</${tag}>`,
  };
}

/** Undefined where a fault of ours left nothing to compare. `characters` is how much of a hit a model reads. */
export async function outputOf(
  { facts, detail: { hits, answer } }: Trial,
  answeredBy: AnsweredBy,
  characters: number,
): Promise<Output | undefined> {
  if (facts.failure) return { ...written(''), standing: 0 };
  if (answeredBy === 'nobody')
    return facts.idsOnly || (hits.length > 0 && hits.every(onlyAnId)) ? undefined : listed(hits, characters);
  if (answer === undefined) return undefined;
  // The style of a report's references gives its vendor away.
  return written(answeredBy === 'provider' ? await withoutCitations(answer) : withoutCampaigns(answer));
}

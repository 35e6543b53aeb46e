import { perSession, type Session } from '../../engine/session.js';
import { entriesIn, labelThatCounts, opinionsOf, standing } from '../review/index.js';
import type { Card } from './card/card.js';
import { readCard } from './card/format.js';

const scoringOf = perSession(({ store, runId }) => store.runs.latestScoring(runId));

/** A person's correction of a card, from any run. A replay sees only those made before its scoring. */
export async function correctedCard(session: Session, subject: string): Promise<Card | undefined> {
  const { store, runId, config } = session;
  const until = config.replay?.scoredAt ?? Number.POSITIVE_INFINITY;
  const entries = entriesIn(await store.judgments.about([subject], runId)).filter(({ at }) => at <= until);
  const text = labelThatCounts(opinionsOf(standing(entries, 'card', await scoringOf(session))).get(subject))?.text;
  return text === undefined ? undefined : readCard(text);
}

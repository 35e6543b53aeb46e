import type { Page } from '../../core/page.js';
import type { Session } from '../session.js';
import { isWithheld } from '../withheld.js';
import { readPage } from './pages.js';

/** A page that has no text to give. `missed` is one word for why, and `reason` a sentence. */
export interface Missed extends Pick<Page, 'latencyMs'> {
  missed: string;
  reason: string;
}

export const WITHHELD_PAGE: Missed = { missed: 'withheld', reason: 'Its domain is withheld.' };

/** A page that a model or an agent asked for, through our own reader. */
export async function pageToRead(session: Session, url: string): Promise<Page | Missed> {
  if (isWithheld(session.config, url)) return WITHHELD_PAGE;
  const page = await readPage(session, url, { lookUp: false });
  const { finalUrl, status, reason, latencyMs } = page;
  if (isWithheld(session.config, finalUrl)) return { ...WITHHELD_PAGE, latencyMs };
  if (status !== 'live') return { missed: status, reason, latencyMs };
  return page.text === '' ? { missed: 'empty', reason: 'The page has no text.', latencyMs } : page;
}

import type { CitationCheck, CitationStatus, Claim } from '../../src/features/research/facts.js';
import { CLAIM_VERDICTS } from '../../src/features/research/verdicts.js';

const BY_A_PERSON = 'A person decided this.';
const DECIDED: CitationStatus[] = ['live', 'dead'];

/** The check with people's labels in place of the machine's, as the report counts it. */
export function asLabelled(check: CitationCheck, labels: Record<string, string>): CitationCheck {
  const claims = check.claims?.map((claim) => {
    const verdict = CLAIM_VERDICTS.find((known) => known === labels[claim.subject ?? '']);
    return verdict ? { ...claim, verdict, reason: BY_A_PERSON } : claim;
  });
  const pages = check.pages.map((page) => {
    const status = DECIDED.find((known) => known === labels[page.subject ?? '']);
    return status ? { ...page, status, reason: BY_A_PERSON } : page;
  });
  return { ...check, claims: claims ?? null, pages };
}

const LOOKS = {
  supported: { sign: '✓', tone: 'good', words: 'supported' },
  partly_supported: { sign: '◐', tone: 'middling', words: 'partly supported' },
  contradicted: { sign: '✕', tone: 'bad', words: 'contradicted' },
  not_found: { sign: '∅', tone: 'bad', words: 'not found' },
  could_not_check: { sign: '?', tone: 'plain', words: 'could not check' },
  uncited: { sign: '–', tone: 'plain', words: 'no citation' },
  unjudged: { sign: '·', tone: 'plain', words: 'not judged' },
};

export const ALL_LOOKS = Object.values(LOOKS);

export function lookOf({ verdict, cited }: Claim): (typeof ALL_LOOKS)[number] {
  return LOOKS[verdict ?? (cited ? 'unjudged' : 'uncited')];
}

export function toneOf(status: CitationStatus): string {
  return status === 'live' || status === 'indexed' ? 'good' : status === 'dead' ? 'bad' : 'middling';
}

import { sum } from '../../../stats/describe.js';
import type { CitationCheck, CitationStatus, CitationTally } from '../facts.js';

/** A page that does not exist, or reads as a missing one, backs nothing. One that blocks us may. */
const isMissing = (status: CitationStatus | undefined): boolean => status === 'dead' || status === 'suspect';

/** What the share of backed claims needs of a text, beside its verdicts. */
export function backingTally({ claims, pages }: CitationCheck): CitationTally['backing'] {
  if (!claims) return undefined;
  const unread = claims.flatMap(({ verdict, subject, pages: own }) => {
    const others = own.flatMap((index) => pages[index] ?? []).filter(({ status }) => status !== 'dead');
    const undecided = others.flatMap((page) => page.subject ?? []);
    const waits = verdict === 'could_not_check' && subject && undecided.length === others.length;
    return waits ? { claim: subject, pages: undecided } : [];
  });
  const sourced = claims.filter(({ cited, pages: own }) => cited || own.length > 0).length;
  return { claims: claims.length, sourced, unread };
}

/** A text's claims in three kinds. Where only a sample was judged, it stands for all that have a citation. */
export interface Backing {
  backed: number;
  /** Judged and not supported, or with no citation, or citing only what does not exist. */
  unbacked: number;
  /** Their pages blocked us or could not be read, or the judge failed. */
  unknown: number;
}

export function backingOf({ backing, verdicts, undecided }: CitationTally): Backing | undefined {
  if (!backing) return undefined;
  const { supported = 0, could_not_check = 0 } = verdicts;
  const invented = backing.unread.filter(({ pages }) => pages.every((page) => isMissing(undecided[page]))).length;
  const judged = sum(Object.values(verdicts));
  const scaled = (n: number): number => (n > 0 ? (n * backing.sourced) / judged : 0);
  const failed = judged - supported - could_not_check + invented;
  return {
    backed: scaled(supported),
    unbacked: scaled(failed) + backing.claims - backing.sourced,
    unknown: scaled(could_not_check - invented),
  };
}

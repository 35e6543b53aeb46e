import { type TrialSummary, withOutcome } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';
import type { ReviewKind } from '../review/index.js';
import { countOf, scoreOf, scoresCitations, sharesOf } from './citations/figures.js';
import type { CitationTally } from './facts.js';
import { CLAIM_VERDICTS } from './verdicts.js';

const CLAIM_GUIDELINES = `Decide whether the cited pages bear the claim out. Whether it is true does not matter.
- The passages are those that the judge read. Open the page if they leave you in doubt.
- Supported needs everything that the claim asserts, figures and dates included. Several pages may give it together.
- The words before it only show what "it" or "this" means, and need no support.`;

const PAGE_GUIDELINES = `Open each link in your browser, and decide whether the cited page exists.
- A page behind a paywall or a sign-in is live, if you can see that it is the page.
- A "not found" page is dead, and so is a deep link that lands on the home page.
- Skip it if you cannot tell.`;

/** The trials with their tallies changed, and the figures and the score that follow from those. */
function retallied(
  { trials, scoring }: RunData,
  change: (trial: TrialSummary, tally: CitationTally) => Partial<CitationTally> | undefined,
): TrialSummary[] {
  return trials.map((trial) => {
    const before = trial.facts.citations;
    const changed = before && trial.state !== 'pending' && change(trial, before);
    if (!before || !changed) return trial;
    const citations = { ...before, ...changed };
    const stale = sharesOf(before);
    const kept = Object.entries(trial.facts.measures).filter(([name]) => !(name in stale));
    const facts = { ...trial.facts, citations, measures: { ...Object.fromEntries(kept), ...sharesOf(citations) } };
    if (!scoresCitations(scoring.headline)) return { ...trial, facts };
    return withOutcome({ ...trial, facts }, scoreOf(citations, scoring.headline), trial.state !== 'empty');
  });
}

const claims: ReviewKind = {
  name: 'claim',
  plural: 'claims',
  decides: ['claims_backed', 'claims_supported'],
  choices: [
    { value: 'contradicted', key: 'c', meaning: 'a cited page says otherwise' },
    { value: 'not_found', key: 'n', meaning: 'the pages do not say it' },
    { value: 'could_not_check', key: 'x', meaning: 'the pages cannot be read' },
    { value: 'partly_supported', key: 'p', meaning: 'they say some of it' },
    { value: 'supported', key: 's', meaning: 'they say all of it' },
  ],
  ordinal: false,
  guidelines: () => CLAIM_GUIDELINES,
  exhibit(_, { detail: { citations } }, subject) {
    const claim = citations?.claims?.find((it) => it.subject === subject);
    if (!citations || !claim) return { fields: [] };
    const sources = claim.pages.flatMap((index, at) => {
      const page = citations.pages[index];
      const text = (claim.passages ?? [])
        .flatMap((passage) => (passage.page === index ? passage.text : []))
        .join('\n\n');
      if (!page || (!text && !claim.cited)) return [];
      return { name: `Source ${at + 1}`, text: text || page.reason, url: page.finalUrl ?? page.url };
    });
    const context = claim.context ? [{ name: 'Before it', text: claim.context }] : [];
    return { fields: [...context, { name: 'Claim', text: claim.text }, ...sources] };
  },
  relabel: (data, labels) =>
    retallied(data, ({ facts }, { backing }) => {
      const judged = (facts.judged ?? []).filter(({ kind }) => kind === 'claim');
      if (!judged.some(({ subject }) => labels.has(subject))) return undefined;
      const given = judged.map(({ subject, label }) => labels.get(subject)?.value ?? label);
      const isUnread = (claim: string): boolean =>
        (labels.get(claim)?.value ?? 'could_not_check') === 'could_not_check';
      return {
        backing: backing && { ...backing, unread: backing.unread.filter(({ claim }) => isUnread(claim)) },
        verdicts: countOf(given.map((label) => CLAIM_VERDICTS.find((it) => it === label) ?? 'could_not_check')),
      };
    }),
};

const pages: ReviewKind = {
  name: 'page',
  plural: 'pages',
  decides: ['url_validity'],
  choices: [
    { value: 'dead', key: 'd', meaning: 'the page does not exist' },
    { value: 'live', key: 'l', meaning: 'the page exists' },
  ],
  ordinal: false,
  guidelines: () => PAGE_GUIDELINES,
  exhibit(_, { detail }, subject) {
    const page = detail.citations?.pages.find((it) => it.subject === subject);
    if (!page) return { fields: [] };
    // A campaign parameter can name the vendor.
    const url = page.url.replace(/(?<=[?&])utm_[^&#]*&?/gi, '').replace(/[?&]$/, '');
    return {
      fields: [
        { name: 'Link', text: url, url },
        { name: 'What happened', text: page.reason },
      ],
    };
  },
  relabel: (data, labels) =>
    retallied(data, (_, tally) => {
      const decided = Object.entries(tally.undecided).filter(([subject]) => labels.has(subject));
      if (decided.length === 0) return undefined;
      const [statuses, undecided] = [{ ...tally.statuses }, { ...tally.undecided }];
      for (const [subject, was] of decided) {
        const now = labels.get(subject)?.value === 'live' ? 'live' : 'dead';
        statuses[was] = (statuses[was] ?? 0) - 1;
        statuses[now] = (statuses[now] ?? 0) + 1;
        undecided[subject] = now;
      }
      return { statuses, undecided };
    }),
};

export const researchKinds: ReviewKind[] = [claims, pages];

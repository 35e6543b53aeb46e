import type { Config } from '../../config/config.js';
import { allDone, chunks } from '../../core/collections.js';
import { RUN_SCOPE } from '../../core/exchange.js';
import { digest, type JsonObject } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import type { Judged } from '../../core/trial.js';
import { checkCanaries } from '../../engine/judging/canaries.js';
import { clip, fence } from '../../engine/judging/fence.js';
import { estimateJudging, judge, type Verdict } from '../../engine/judging/judge.js';
import { objectsIn } from '../../engine/judging/reply.js';
import { askModel, callerFor } from '../../engine/models/call.js';
import { judgeModels } from '../../engine/models/models.js';
import { loadPrompt } from '../../engine/models/prompts.js';
import type { Session } from '../../engine/session.js';
import type { Estimate } from '../../engine/stage.js';
import { userMessage } from '../../models/conversation.js';
import { distinctClaims, supportedOnce } from './citations/repeats.js';
import { type Evidence, evidenceOf, relevantPassages } from './claim-passages.js';
import { findQuote } from './claim-quote.js';
import type { CitedPage, Claim, Passage } from './facts.js';
import type { ClaimVerdict } from './verdicts.js';

type Asked = Pick<Query, 'id' | 'time_sensitive'>;
type Statement = Pick<Claim, 'text' | 'context'>;

const LABELS = ['contradicted', 'not_found', 'partly_supported', 'supported'] as const;
type Label = (typeof LABELS)[number];
const CLAIM_CHARACTERS = 2000;
const SCREENED_AT_ONCE = 30;
const NO_QUOTE = 'The judge saw support, but its quotation is not on the page.';

export function estimateClaims(config: Config, claims = 1): Estimate[] {
  return estimateJudging(config, { calls: claims, inputTokens: 2000 });
}

async function judgePassages(
  session: Session,
  query: Asked,
  { text, context }: Statement,
  passages: Passage[],
  subject?: string,
): Promise<Verdict<Label> & { quote?: Passage }> {
  const sources = [...new Set(passages.map(({ page }) => page))].map((page) =>
    fence('source', passages.flatMap((passage) => (passage.page === page ? passage.text : [])).join('\n\n')),
  );
  const amend = (label: Label, reply: JsonObject): Label =>
    label.endsWith('supported') && !findQuote(reply.quote, passages) ? 'not_found' : label;
  const verdict = await judge(session, {
    kind: 'claim',
    prompt: 'claim',
    material: [...sources, context && fence('context', context), fence('claim', clip(text, CLAIM_CHARACTERS))]
      .filter(Boolean)
      .join('\n'),
    labels: LABELS,
    ordinal: true,
    fields: { quote: '"the exact words"' },
    amend,
    query,
    subject,
  });
  if (verdict.label !== 'not_found') return { ...verdict, quote: findQuote(verdict.reply.quote, passages) };
  return { ...verdict, reason: /support/i.test(String(verdict.reply.grade)) ? NO_QUOTE : verdict.reason };
}

/** Judges one claim against whole source texts, as a run would. The verdict is null if the judge failed. */
export async function judgeClaim(
  session: Session,
  query: Asked,
  claim: string,
  sources: readonly { text: string }[],
): Promise<{ verdict: ClaimVerdict | null; reason: string }> {
  const text = claim.replace(/ ?\[\d{1,3}(, ?\d{1,3})*\]/g, '');
  const evidence = sources.map((source, page) => evidenceOf(page, source.text));
  const passages = relevantPassages(text, '', evidence);
  if (passages.length === 0) return { verdict: 'could_not_check', reason: 'It has no source with any text.' };
  const { label, reason } = await judgePassages(session, query, { text, context: '' }, passages);
  return { verdict: label, reason };
}

/** Warns of a judge that cannot tell a supported claim from a contradicted one, or cannot quote. */
export function checkClaimCanaries(session: Session): Promise<void> {
  const passages = [{ page: 0, text: 'Canberra is the capital of Australia. Sydney is its largest city.' }];
  const judgeOne = (query: Query, text: string) => judgePassages(session, query, { text, context: '' }, passages);
  return checkCanaries(session, 'a claim', judgeOne, 'supported');
}

/** Drops the uncited sentences that the first judge takes for no factual claim. A cited one always counts. */
async function screen(session: Session, query: Asked, sentences: Claim[]): Promise<Claim[]> {
  const [model] = judgeModels(session.config);
  if (!model) return sentences;
  const uncited = sentences.filter(({ cited }) => !cited);
  const { text: system } = await loadPrompt(session.config, 'claim-screen');
  const caller = callerFor(session, { ...RUN_SCOPE, queryId: query.id });
  const dropped = await allDone(
    [...chunks(uncited, SCREENED_AT_ONCE)].map(async (some) => {
      const list = some.map(({ text }, at) => `${at + 1}. ${clip(text, 400)}`).join('\n');
      const messages = [userMessage(fence('sentences', list))];
      const said = await askModel(caller, model, { purpose: 'judge', system, messages });
      const numbers = said.ok ? [...objectsIn(said.text)].findLast((it) => it.not_claims)?.not_claims : [];
      return Array.isArray(numbers) ? numbers.flatMap((number) => some[Number(number) - 1] ?? []) : [];
    }),
  );
  const none = new Set(dropped.flat());
  return sentences.filter((sentence) => !none.has(sentence));
}

function whyUnread(pages: CitedPage[]): string {
  if (pages.length === 0) return 'Its marker points nowhere.';
  const statuses = pages.map(({ status }) => (status === 'live' || status === 'indexed' ? 'without text' : status));
  return `No page that it cites could be read (${[...new Set(statuses)].join(', ')}).`;
}

async function checkClaim(
  session: Session,
  query: Asked,
  claim: Claim,
  pages: CitedPage[],
  evidence: Evidence[],
): Promise<{ claim: Claim; judged: Judged }> {
  const own = claim.pages.flatMap((page) => pages[page] ?? []);
  const readable = evidence.filter(({ page, passages }) => claim.pages.includes(page) && passages.length > 0);
  const passages = relevantPassages(claim.text, claim.context, readable);
  const shown = [own.map(({ url }) => url), passages.map(({ text }) => text)];
  const subject = digest(['claim', claim.text, claim.context, shown]);
  const checked = (verdict: ClaimVerdict | null, more: Partial<Claim>, votes?: Judged['votes']) => ({
    claim: { ...claim, verdict: verdict ?? 'could_not_check', passages, subject, ...more },
    judged: { kind: 'claim', subject, label: verdict, votes, ...(verdict === null && { queued: true }) },
  });
  if (passages.length === 0) return checked('could_not_check', { reason: whyUnread(own) });

  const { label, reason, quote, votes } = await judgePassages(session, query, claim, passages, subject);
  const read = readable.filter(({ page }) => pages[page]?.status === 'live').length;
  if (label === 'not_found' && claim.cited && read < own.filter(({ status }) => status !== 'dead').length)
    return checked('could_not_check', {
      reason: 'It is not in what could be read, but a cited page could not be read whole.',
    });
  return checked(label, { reason, quote }, votes);
}

/** Finds which sentences are claims, and judges those that have sources. `texts` holds what could be read of each page. */
export async function checkClaims(
  session: Session,
  query: Asked,
  sentences: Claim[],
  pages: CitedPage[],
  texts: string[],
): Promise<{ claims: Claim[]; judged: Judged[] }> {
  const claims = distinctClaims(await screen(session, query, sentences));
  const evidence = texts.map((text, page) => evidenceOf(page, text));
  // The order of hashes is as good as random, and the same for every judge.
  const sample = claims
    .filter(({ cited, pages }) => cited || pages.length > 0)
    .map((claim) => ({ claim, order: digest([session.config.settings.seed, claim.start, claim.text]) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .slice(0, session.config.settings.research.max_claims);
  const chosen = new Set(sample.map(({ claim }) => claim));
  const checked = await allDone(
    claims.map(async (claim) =>
      chosen.has(claim) ? checkClaim(session, query, claim, pages, evidence) : { claim, judged: [] },
    ),
  );
  const results = supportedOnce(checked);
  return { claims: results.map(({ claim }) => claim), judged: results.flatMap(({ judged }) => judged) };
}

import { valueWords } from '../../../config/row-settings.js';
import { groupBy } from '../../../core/collections.js';
import type { Warning } from '../../../core/run.js';
import { listOf } from '../../../core/words.js';
import { familyOf } from '../../../models/model.js';
import type { RunData } from '../../../report/data.js';
import { exact } from '../../../report/metrics.js';
import type { Method, Metric, ProviderReport } from '../../../report/types.js';
import { sum } from '../../../stats/describe.js';
import { wilson } from '../../../stats/intervals.js';
import type { AnswerBasis } from '../facts.js';

export interface Panel {
  judges: string[];
  /** The share of distinct answers on which all judges gave the same grade. */
  agreement: Metric | null;
  /** The same for the hits that were judged for answer recall. */
  recall_agreement: Metric | null;
  /** `votes` are in the order of `judges`. */
  splits: { query_id: string; providers: string[]; votes: (string | null)[] }[];
}

/** `vendor:model`, from a method's description of one model or several. */
function modelsIn(described: unknown): string[] {
  return [described].flat().flatMap((text) => String(text).match(/^[^\s:]+:.+?(?= \(temperature)/)?.[0] ?? []);
}

/** How many queries had their answers checked against each thing. */
export function judgedAgainst({ trials }: RunData): Record<AnswerBasis, number> | undefined {
  const queries = { gold: new Set<string>(), card: new Set<string>(), evidence: new Set<string>() };
  for (const { facts, queryId } of trials) if (facts.answerBasis) queries[facts.answerBasis].add(queryId);
  const counts = { gold: queries.gold.size, card: queries.card.size, evidence: queries.evidence.size };
  return sum(Object.values(counts)) > 0 ? counts : undefined;
}

export function panelOf({ trials }: RunData, { settings }: Method): Panel | undefined {
  const judges = modelsIn(settings.judge);
  if (judges.length < 2) return undefined;
  const answers = new Map<string, Panel['splits'][number]>();
  for (const { facts, queryId, provider } of trials) {
    const { subject, votes } = facts.judged?.find(({ kind }) => kind === 'answer') ?? {};
    if (!subject || !votes) continue;
    const providers = [...new Set(answers.get(subject)?.providers).add(provider)];
    answers.set(subject, { query_id: queryId, providers, votes });
  }
  const compared = [...answers.values()].filter(({ votes }) => votes.filter(Boolean).length > 1);
  const splits = compared.filter(({ votes }) => new Set(votes.filter(Boolean)).size > 1);
  const n = compared.length;
  const hits = trials.flatMap(({ facts }) => (facts.recallAgreement ? [facts.recallAgreement] : []));
  const judgedHits = sum(hits.map(([, judged]) => judged));
  if (n + judgedHits === 0) return undefined;
  return {
    judges,
    agreement: n > 0 ? { ...wilson(n - splits.length, n), n } : null,
    recall_agreement: judgedHits > 0 ? exact(sum(hits.map(([unanimous]) => unanimous)) / judgedHits, judgedHits) : null,
    splits,
  };
}

/** Warns of a judge that is kin to the answering model, or to that of some rows. */
export function sameFamily({ settings }: Method, rows: Pick<ProviderReport, 'name' | 'configuration'>[]): Warning[] {
  const [usual = ''] = modelsIn(settings.answer_model);
  const family = (name: string): string => familyOf({ id: name.replace(/^[^:]*:/, '') });
  const byModel = groupBy(rows, ({ configuration }) => valueWords(configuration.answer_model ?? usual));
  return [...byModel].flatMap(([answerer, own]) => {
    const kin = modelsIn(settings.judge).filter((judge) => answerer && family(judge) === family(answerer));
    const whom = byModel.size === 1 ? 'every provider' : listOf(own.map(({ name }) => name));
    const message = `The answering model ${answerer} and the ${kin.length > 1 ? 'judges' : 'judge'} ${listOf(kin)} are of one family, and models tend to favour their own. Accuracy may be flattered for ${whom}; a judge of another family would show it.`;
    return kin.length > 0 ? [{ code: 'same_family', message }] : [];
  });
}

import { citesOnePageTwice, hasCutHit, hasNumberAsGold, JUDGING, repeatsAClaim } from './corrected-trials.js';
import { isObject, type JsonObject } from './json.js';
import { answerItems, type Query } from './query.js';
import { refusesInTranslation } from './refusals.js';
import type { Scoring } from './run.js';
import type { Trial } from './trial.js';

/** The little of a report that tells whether a correction bears on it. */
export interface ReportTraits {
  sample: { queries: number; clusters: number; weighted: boolean };
  providers: { baseline: boolean; trials: { ungraded: number }; metrics: Record<string, { value: number | null }> }[];
  early_stopping: unknown;
  unanswerable: unknown;
  method: { report_repeats: string };
  comparisons?: { head_to_head: { ungraded: number }[] };
  people?: { kinds: { labelled: number }[] };
}

interface TrialContext {
  query: Query;
  scoring: Scoring;
  /** What the evidence now gives, if it gives a trial. */
  today?: Trial;
}

const byRules = ({ method }: Scoring): boolean => typeof method.judge === 'string';

const hasUngraded = ({ providers }: ReportTraits): boolean => providers.some(({ trials }) => trials.ungraded > 0);

/**
 * A rule that once gave a wrong result. Where an earlier bundle differs from today's result in the places named here,
 * `verify` shows both and finds no fault. So name them narrowly: every other difference is still tampering.
 */
export interface Correction {
  /** What holds now, as a sentence. */
  now: string;
  /** Paths in the JSON report, such as `providers[exa].metrics.accuracy.low`. */
  report?: RegExp;
  /** Which reports the rule can change, by what they say today. By default all. */
  inReports?(report: ReportTraits): boolean;
  /** A field of the report that came with the correction. A report that has it cannot claim to be older. */
  field?: string;
  /** Paths in a scoring, such as `headline` or `method.judge`. */
  scoring?: RegExp;
  trials?: {
    /** Paths in a trial, such as `score` or `facts.measures.ar@1`. */
    paths: RegExp;
    /** Which of the stated trials the rule can change. */
    when(trial: Trial, context: TrialContext): boolean;
    /** A model is now asked something else, so these trials cannot be replayed past their hits. */
    asksAnew?: boolean;
  };
  /** Which replies of models are now priced differently. The costs of their trials follow. */
  modelCosts?(reply: JsonObject): boolean;
}

/** Oldest first. Only ever add to the end: scorings and bundles record how many of these they were made with. */
export const CORRECTIONS: readonly Correction[] = [
  {
    now: 'The pick is the provider that is expected to lose least, and one that cannot be picked is in no policy.',
    report: /^(verdicts|policies|people\.correction\.verdicts)\b/,
    field: 'decision',
  },
  {
    now: 'The rules read a hit only up to max_hit_characters, and take no number with another sign, scale or bound.',
    scoring: /^method\.(judge|recall_judge|passage_rules)$/,
    trials: {
      paths: JUDGING,
      when: (trial, { query, scoring }) => hasCutHit(trial, scoring) || hasNumberAsGold(query),
    },
  },
  {
    now: "A pool that the rules grade changes with what they find in any provider's hits.",
    trials: {
      paths: /^facts\.measures\.(recall|ndcg)@/,
      when: ({ facts }) => 'grading' in facts && isObject(facts.grading) && facts.grading.grader === 'rules',
    },
  },
  {
    now: 'A refusal counts as one in other languages too.',
    trials: {
      paths: new RegExp(`${JUDGING.source}|^\\w+\\.citations\\b`),
      when: ({ detail: { answer = '' } }) => refusesInTranslation(answer),
    },
  },
  {
    now: 'More kinds of data file in a repository are flagged as answer keys.',
    trials: {
      paths: /^facts\.leaks\b/,
      when: ({ detail }) => detail.hits.some(({ url }) => /git|codeberg|bitbucket|jsdelivr/i.test(url)),
    },
  },
  {
    now: 'A report is scored on all its claims, also those that cite nothing or a missing page.',
    scoring: /^headline$/,
    trials: {
      paths: /^(score|state|facts\.ungraded)$/,
      when: (_, { scoring }) => scoring.headline === 'claims_supported',
    },
  },
  {
    now: 'Two addresses that lead to one page are one source.',
    trials: {
      paths: /^(score|state|detail\.(citations|hits)|facts\.(measures|judged|citations|ungraded))\b/,
      when: citesOnePageTwice,
      asksAnew: true,
    },
  },
  {
    now: 'Queries count by their weight, and related ones count as one cluster.',
    report: /(\.(value|low|high|p|p_adjusted|winner|test|more_queries|clear)$)|^(history|people\.correction|trust)\b/,
    inReports: ({ sample }) => sample.weighted || sample.clusters < sample.queries,
  },
  {
    now: 'A win must hold with the ungraded trials counted against it.',
    report: /^((hard_)?pairs\b.*\.(p|p_adjusted|winner|more_queries)|search_adds\b.*\.clear)$/,
    inReports: hasUngraded,
  },
  {
    now: 'The cost of a success is that of the scored trials, and every count of failed calls covers all queries.',
    report:
      /^providers\[.*\]\.(metrics\.cost_per_success_usd\.\w+|trials\.(error|ungraded))$|^misses\b|^cards\b.*\.failed$/,
    inReports: (report) =>
      report.unanswerable !== null || hasUngraded(report) || report.method.report_repeats !== 'mean',
  },
  {
    now: "A model's reply that is cut off, declined, in error or made from a cut prompt is not graded.",
    trials: { paths: /./, when: (_, { today }) => /^The (answering model|judge) /.test(today?.facts.ungraded ?? '') },
  },
  {
    now: "A failure is classed by its words too, and one of the user's account is not the provider's.",
    trials: { paths: /^facts\.failure\.|\.failure$/, when: ({ facts }) => facts.failure !== undefined },
  },
  {
    now: 'A research job that failed for want of credit, or was throttled, is submitted again.',
    trials: {
      paths: /^facts\.spend\b/,
      when: ({ facts }) =>
        /^The job ended as.*(quota|limit|credit|balance|requests|exhausted|throttl|payment|key)/is.test(
          facts.failure?.message ?? '',
        ),
      asksAnew: true,
    },
  },
  {
    now: "A research job's searches and cached tokens are priced as its vendor bills them.",
    trials: {
      paths: /^facts\.spend\.search/,
      when: ({ provider }, { scoring }) =>
        scoring.providers.some(({ name, use }) => name === provider && /^(openai|anthropic)-research$/.test(use)),
    },
  },
  {
    now: "A model's reasoning tokens are priced wherever they are counted, cached ones as such, and a billed figure comes first.",
    modelCosts: ({ usage, usageMetadata }) =>
      /"(cost|reasoning_tokens|cache)\w*":(0\.0*)?[1-9{]/i.test(JSON.stringify([usage, usageMetadata])) ||
      (isObject(usage) && Number(usage.total_tokens) > Number(usage.prompt_tokens) + Number(usage.completion_tokens)),
  },
  {
    now: 'A row with an answer_set is graded by its items.',
    trials: { paths: JUDGING, when: (_, { query }) => answerItems(query).length > 0, asksAnew: true },
  },
  {
    now: "An agent's conversation that outgrows the context is shortened, and its task is graded.",
    trials: {
      paths: /^facts\.ungraded$/,
      when: ({ state, facts: { ungraded = '' }, detail }) =>
        'agent' in detail && state === 'ungraded' && /context|too (long|large)|tokens/i.test(ungraded),
      asksAnew: true,
    },
  },
  {
    now: 'A claim that is repeated counts once.',
    trials: {
      paths: /^(score|state|detail\.citations\.claims|facts\.(measures\.claims?_\w+|judged|citations|ungraded))\b/,
      when: repeatsAClaim,
      asksAnew: true,
    },
  },
  {
    now: 'A page that does not exist adds no domain.',
    trials: {
      paths: /^facts\.measures\.(domain_diversity|cited_domains|effective_domains)$/,
      when: ({ facts: { measures } }) =>
        Array.isArray(measures.url_validity) && measures.url_validity[0] < measures.url_validity[1],
    },
  },
  {
    now: 'A preference must hold with the undecided comparisons counted against it, and losing them all is no failure.',
    report: /^(verdicts|policies)\b|\.(p|p_adjusted|winner|more_queries|clear)$/,
    inReports: (report) =>
      report.comparisons !== undefined &&
      (hasUngraded(report) ||
        report.comparisons.head_to_head.some(({ ungraded }) => ungraded > 0) ||
        report.providers.some(({ metrics }) => metrics.preference?.value === 0)),
  },
  {
    now: "A panel that is split on a comparison gives each judge's reason.",
    trials: { paths: /^detail\.duelReasons\b/, when: ({ facts }) => facts.judged?.some(({ votes }) => votes) ?? false },
  },
  {
    now: 'An answer that the rules pass without checking answer_must_contain may be wrong, and says so.',
    trials: {
      paths: /^(facts\.range|detail\.answerReason)\b/,
      when: ({ score }, { query, scoring }) => score === 1 && byRules(scoring) && !!query.answer_must_contain?.length,
    },
  },
  {
    now: "A person's label on a list counts in its precision, recall and F1.",
    report: /\.set_(precision|recall|f1)\b|^lists\b/,
    inReports: ({ people }) => people?.kinds.some(({ labelled }) => labelled > 0) ?? false,
  },
  {
    now: 'The rules part a list at more marks, and give nothing for items after "None of" or "Neither".',
    trials: {
      paths: new RegExp(`${JUDGING.source}|^facts\\.listMistakes\\b`),
      when: ({ facts, detail }, { scoring }) =>
        byRules(scoring) && 'listMistakes' in facts && /[•·+/]|None of|Neither/.test(detail.answer ?? ''),
    },
  },
  {
    now: 'A run that stopped once it was decided had enough queries, also beside a baseline.',
    report: /^trust\[0\]\./,
    inReports: ({ early_stopping, providers }) => early_stopping !== null && providers.some(({ baseline }) => baseline),
  },
  // It changes only report.md, which `verify` passes over in any bundle from before a correction.
  { now: 'The table of graded results reaches as deep as any row.' },
];

/** The corrections that came after something was made. What records no number knew none. */
export function correctionsSince(known = 0): Correction[] {
  return CORRECTIONS.slice(known);
}

/** What is left of a column's name when case, spaces and punctuation do not count. Dots, which part a path, stay. */
export function keyOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}.]|\.$/gu, '');
}

export const names = (list: string): string[] => list.split(/\s+/);

/** The usual names of each field's column, best first. */
export const FIELD_NAMES = {
  id: names('id query_id question_id qid _id example_id task_id case_id sample_id uid uuid unnamed_0'),
  query: names(`query question problem prompt search_query query_text question_text user_query user_question
    queries questions prompts search_term search_terms q user_input input inputs.question inputs.query input.question
    input.query vars.query vars.question text question_sentence`),
  type: names(`type query_type question_type category problem_category primary_category bucket fact_type
    reasoning_types topic metadata.topic`),
  answers: names(`answers gold_answers golden_answers expected_answers correct_answers accepted_answers
    acceptable_answers reference_answers ground_truths expected_answer gold_answer golden_answer correct_answer
    reference_answer ground_truth_answer ground_truth expected_output final_answer answer expected gold gold.answer
    target ideal reference outputs.answer`),
  answer_set: names('answer_set'),
  correct_looks_like: names('correct_looks_like what_correct_looks_like success_criteria criteria criterion'),
  answer_must_contain: names('answer_must_contain must_contain must_include cells gold.cells'),
  acceptable_sources: names(`acceptable_sources acceptable_source accepted_sources allowed_sources acceptable_domains
    allowed_domains`),
  reference_urls: names(`reference_urls urls source_urls source_url wiki_links ground_truth_url gold.primary_url
    gold_urls gold_url gold_company_homepage references sources source url links link metadata.urls`),
  scoring_card: names('scoring_card'),
  notes: names('notes note comments comment metadata.notes'),
  expires: names('expires expires_at expires_on expiry expiry_date expiration expiration_date valid_until'),
  recency_aware: names('recency_aware'),
  time_sensitive: names('time_sensitive is_time_sensitive'),
  unanswerable: names('unanswerable is_unanswerable is_impossible'),
  hard: names('hard is_hard'),
  tuning: names('tuning is_tuning'),
  weight: names('weight'),
  cluster: names('cluster'),
  company_domain: names('company_domain gold.domain'),
  pattern: names('pattern recipe'),
};

export type QueryField = keyof typeof FIELD_NAMES;

export const isField = (name: string): name is QueryField => Object.hasOwn(FIELD_NAMES, name);

export const FIELDS = Object.keys(FIELD_NAMES).filter(isField);

/** The columns that hold a row's substance: a query's, a document's or a claim's. */
export const MAIN_KEYS = new Set([...FIELD_NAMES.query, ...names('claim contents content body passage')].map(keyOf));

/** Names by which a header row is known. */
export const HEADER_KEYS = new Set([
  ...MAIN_KEYS,
  ...[...Object.values(FIELD_NAMES).flat(), ...names('title date score rank grade label doc_id corpus_id')].map(keyOf),
]);

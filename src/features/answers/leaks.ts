import type { Hit } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import { answerFinder } from '../../engine/judging/contains.js';
import type { Leak } from './facts.js';

const DATASET_PAGE = new RegExp(
  String.raw`^(?:https?://)?(?:www\.)?(?:` +
    [
      String.raw`(?:huggingface\.co|hf\.co|hf-mirror\.com|kaggle\.com|modelscope\.cn|paperswithcode\.com)/(?:api/)?datasets?/`,
      String.raw`datasets-server\.huggingface\.co/`,
      String.raw`(?:(?:gist\.)?github\.com|(?:raw|gist)\.githubusercontent\.com|gitlab\.com)/[^?#]+\.(?:jsonl|csv|tsv|parquet)(?:$|[?#])`,
    ].join('|') +
    ')',
  'i',
);
/** Keywords turn up word for word on honest pages, so only a question or a long request counts. */
const QUESTION = /[?？؟]\s*$|^\s*(?:who|whose|what|when|where|which|why|how)\b/i;
const LONG_REQUEST_WORDS = 10;
const SHORTEST = 12;
/** How far from the question its answer may stand. */
const BESIDE = 300;
const ANSWER_LABEL = /\b(?:answers?|gold|target|ground.truth)["']?\s*[:=]/;

const plain = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/\\?["“”]/g, '"')
    .replace(/\s+/g, ' ');

/** The hits that look like a copy of the answer key: a data set's page, or the question word for word beside its answer. */
export function findLeaks({ query, answers }: Query, hits: readonly Hit[]): Leak[] {
  const question = plain(query)
    .trim()
    .replace(/ ?[?？؟.]$/, '');
  const telling =
    question.length >= SHORTEST && (QUESTION.test(query) || question.split(' ').length >= LONG_REQUEST_WORDS);
  const besideAnswer = ({ title, text }: Hit): boolean => {
    const parts = plain(`${title} ${text}`).split(question);
    if (parts.length === 1) return false;
    const holdsAnswer = answers?.length ? answerFinder(answers) : (near: string) => ANSWER_LABEL.test(near);
    return parts.some(
      (part, at) =>
        (at > 0 && holdsAnswer(part.slice(0, BESIDE))) || (at < parts.length - 1 && holdsAnswer(part.slice(-BESIDE))),
    );
  };
  const leaks: Leak[] = [];
  for (const [at, hit] of hits.entries()) {
    const sign = DATASET_PAGE.test(hit.url) ? 'dataset_page' : telling && besideAnswer(hit) && 'question_with_answer';
    if (sign) leaks.push({ rank: at + 1, url: hit.url.slice(0, 300), sign });
  }
  return leaks;
}

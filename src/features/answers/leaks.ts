import type { Hit } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import { answerFinder } from '../../engine/judging/contains.js';
import type { Leak } from './facts.js';

const DATASET_PAGE = new RegExp(
  String.raw`^(?:https?://)?(?:www\.)?(?:` +
    [
      String.raw`(?:huggingface\.co|hf\.co|hf-mirror\.com|kaggle\.com|modelscope\.cn|paperswithcode\.com)/(?:api/)?datasets?/`,
      String.raw`datasets-server\.huggingface\.co/`,
    ].join('|') +
    ')',
  'i',
);
const REPOSITORY_FILE =
  /^(?:https?:\/\/)?(?:www\.)?(?:(?:(?:gist\.)?github\.com|(?:raw|gist|media)\.githubusercontent\.com|gitlab\.com|codeberg\.org|bitbucket\.org|cdn\.jsdelivr\.net\/gh)\/[^/?#]+)(\/[^?#]+\/[^?#]+)/i;
const PACKED = /\.(?:gz|bz2|xz|zst|zip|tar|tgz)$/i;
const DATA_FILE = /\.(?:jsonl?|ndjson|jsonlines|[ctp]sv|parquet|arrow|feather|xlsx?|ods|pkl|pickle|sqlite3?|qrels)$/i;
/** These hold settings or prose more often than data, so the path must speak of data too. */
const MAYBE_DATA = /\.(?:ya?ml|txt|xml|dat|db|zip|tar|tgz|gz)$/i;
const DATA_PATH =
  /(?<![a-z])(?:data(?:set)?s?|questions?|queries|answers?|gold|evals?|bench\w*|test|dev|train|val|valid\w*)(?![a-z])|qa(?![a-z])/i;
const PROJECT_FILE =
  /\/(?:\.|(?:package(?:-lock)?|[tj]sconfig[\w.-]*|composer|manifest|config|settings|requirements[\w.-]*|cmakelists|pom)\.\w+$)/i;

function isDataFile(url: string): boolean {
  const path = REPOSITORY_FILE.exec(url)?.[1] ?? '';
  if (PROJECT_FILE.test(path)) return false;
  return DATA_FILE.test(path.replace(PACKED, '')) || (MAYBE_DATA.test(path) && DATA_PATH.test(path));
}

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
    const isData = DATASET_PAGE.test(hit.url) || isDataFile(hit.url);
    const sign = isData ? 'dataset_page' : telling && besideAnswer(hit) && 'question_with_answer';
    if (sign) leaks.push({ rank: at + 1, url: hit.url.slice(0, 300), sign });
  }
  return leaks;
}

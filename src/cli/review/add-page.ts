import { InputError } from '../../core/errors.js';
import type { Run } from '../../core/run.js';
import { addFoundPage, askedIn, listFoundPages } from '../../features/review/found-pages.js';
import type { Store } from '../../store/store.js';
import { say, show } from '../output.js';
import { loginName } from './sitting.js';

export interface PageFlags {
  grader?: string;
  addPage?: string;
  foundPages?: boolean;
  query?: string;
  grade?: string;
}

export async function addPage(
  store: Store,
  run: Run,
  { grader, addPage: url, query, grade = '3' }: PageFlags,
): Promise<void> {
  if (url === undefined || query === undefined)
    throw new InputError('To add a page, give both --add-page URL and --query ID.');
  await addFoundPage(store, run, {
    queryId: query,
    url,
    grade: Number(grade),
    grader: grader ?? loginName(),
  });
  say(
    grade === '0'
      ? `The page no longer counts for query ${query}.`
      : `Added the page to the pool of query ${query}, with grade ${grade}.`,
  );
}

export async function listPages(store: Store, run: Run, { query }: PageFlags): Promise<void> {
  const pages = (await listFoundPages(await askedIn(store, run))).filter(
    ({ queryId }) => (query ?? queryId) === queryId,
  );
  if (pages.length === 0) return say('Nobody has added a page. Add one with --add-page URL --query ID.');
  const rows = pages.map(({ queryId, url, grade, grader }) => [queryId, url, String(grade), grader]);
  show({ kind: 'table', columns: ['Query', 'Page', 'Grade', 'Added by'], rows });
}

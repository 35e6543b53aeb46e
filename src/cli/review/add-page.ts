import { InputError } from '../../core/errors.js';
import type { Run } from '../../core/run.js';
import { addFoundPage } from '../../features/grades/report/found.js';
import { graderName } from '../../features/review/marks.js';
import type { Store } from '../../store/store.js';
import { say } from '../output.js';
import { loginName } from './sitting.js';

export interface PageFlags {
  grader?: string;
  addPage?: string;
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
    grader: graderName(grader ?? loginName()),
  });
  say(
    grade === '0'
      ? `The page no longer counts for query ${query}.`
      : `Added the page to the pool of query ${query}, with grade ${grade}.`,
  );
}

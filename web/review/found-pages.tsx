import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import { count, shorten } from '../../src/core/words.js';
import type { PagesReply } from '../../src/server/routes/review.js';
import { apiUrl } from '../address.js';
import { request, useLoading } from '../api.js';
import { useKeys } from '../hooks.js';
import { Outside } from '../parts/outside.js';
import { Problem } from '../parts/states.js';
import { keepDraft, useDraft } from './draft.js';
import { useGrader } from './grader.js';

interface Page {
  queryId: string;
  url: string;
  text: string;
  grade: number;
}

interface FoundPagesProps {
  run: string;
  /** The query on the screen. */
  current?: PagesReply['queries'][number] | null;
  /** Keep to that query. */
  only?: boolean;
  onChange?(said: string): void;
}

export const pageDraftKey = (run: string, queryId = ''): string => `page ${run} ${queryId}`;

/** The pages that people have added to the pool, and the form that adds one. */
export function FoundPages({ run, current, only, onChange }: FoundPagesProps): VNode {
  const onlyId = only ? current?.id : undefined;
  const { data = { pages: [], queries: [] }, reload } = useLoading<PagesReply>(
    apiUrl(run, 'review/pages', { query: onlyId }),
  );
  const [grader, rename] = useGrader();
  const [draft, change] = useDraft<Page>(pageDraftKey(run, onlyId));
  const [outcome, setOutcome] = useState<{ said?: string; error?: string }>({});
  const [fold, address, sending] = [useRef<HTMLDetailsElement>(null), useRef<HTMLInputElement>(null), useRef(false)];
  const open = (): void => {
    fold.current?.setAttribute('open', '');
    address.current?.focus();
    address.current?.select();
  };
  const close = (): void => {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    fold.current?.removeAttribute('open');
  };
  useKeys({ '+': open });
  // What was typed shows again after an undo or a reload.
  useLayoutEffect(() => {
    if (draft.url) fold.current?.setAttribute('open', '');
  }, [Boolean(draft.url)]);

  // A form with nothing typed in it goes along to the next query.
  useLayoutEffect(() => {
    if (!draft.url && !draft.text) keepDraft(pageDraftKey(run, onlyId));
  }, [current?.id]);

  const queries = new Map([...(current ? [current] : []), ...data.queries].map(({ id, query }) => [id, query]));
  // Typing ties the page to its query, which the next item may not share.
  const { queryId = [...queries.keys()][0] ?? '', url = '', text = '', grade = 3 } = draft;
  const type = (changes: Partial<Page>): void => change({ queryId, ...changes });
  const send = async (page: Page, done?: () => void): Promise<void> => {
    if (grader === '') open();
    if (sending.current) return;
    sending.current = true;
    try {
      await request(apiUrl(run, 'review/pages'), { ...page, grader });
      const said = page.grade === 0 ? `Took out ${page.url}.` : `Saved ${page.url} for query ${page.queryId}.`;
      setOutcome(onChange ? {} : { said });
      onChange?.(said);
      done?.();
      reload();
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
    sending.current = false;
  };
  const add = (event: Event): void => {
    event.preventDefault();
    void send({ queryId, url: url.trim(), text, grade }, () => {
      keepDraft(pageDraftKey(run, onlyId));
      close();
    });
  };

  return (
    <div class="found">
      <details ref={fold}>
        <summary>
          Add a page that you found <kbd>+</kbd>
        </summary>
        <form class="row" onSubmit={add} onKeyDown={({ key }) => key === 'Escape' && close()}>
          {only ? (
            <label class="field">
              <span>Your name</span>
              <input value={grader} maxLength={100} required onInput={(event) => rename(event.currentTarget.value)} />
            </label>
          ) : (
            <label class="field whole">
              <span>For the query</span>
              <select value={queryId} onChange={(event) => type({ queryId: event.currentTarget.value })}>
                {[...new Set([...queries.keys(), queryId])].map((id) => (
                  <option key={id} value={id}>
                    {shorten(queries.get(id) ?? id, 120)}
                  </option>
                ))}
              </select>
            </label>
          )}
          <label class="field grow">
            <span>Address</span>
            <input
              ref={address}
              type="url"
              placeholder="https://"
              required
              value={url}
              onInput={(event) => type({ url: event.currentTarget.value })}
            />
          </label>
          <label class="field grow">
            <span>Its text, to recognise copies (optional)</span>
            <input value={text} onInput={(event) => type({ text: event.currentTarget.value })} />
          </label>
          <label class="field">
            <span>Grade</span>
            <select value={grade} onChange={(event) => type({ grade: Number(event.currentTarget.value) })}>
              <option value="3">3, supports</option>
              <option value="2">2, relevant</option>
              <option value="1">1, marginal</option>
              <option value="0">0, take it out again</option>
            </select>
          </label>
          <button type="submit" class="primary">
            Add page
          </button>
        </form>
      </details>
      <Problem message={outcome.error} />
      <p class="note" role="status">
        {outcome.said}
      </p>
      {data.pages.length > 0 && (
        <details open={only}>
          <summary>{count(data.pages.length, 'page')} added by people</summary>
          <ul class="list">
            {data.pages.map(({ query, grader: finder, ...page }) => (
              <li key={`${page.queryId} ${page.url}`}>
                <Outside url={page.url} />{' '}
                <small>
                  grade {page.grade}, by {finder}
                  {!only && `, for “${shorten(query, 80)}”`}
                </small>{' '}
                <button type="button" class="link" onClick={({ detail }) => detail > 1 || send({ ...page, grade: 0 })}>
                  Take out
                </button>
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

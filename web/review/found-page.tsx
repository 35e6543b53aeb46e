import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import { apiUrl } from '../address.js';
import { request } from '../api.js';
import { useKeys } from '../hooks.js';
import { submitted } from '../parts/controls.js';
import { Problem } from '../parts/states.js';

/** Adds a page that the grader found to the pool of the query that `subject` belongs to. */
export function FoundPage({ run, subject, grader }: { run: string; subject: string; grader: string }): VNode {
  const [outcome, setOutcome] = useState<{ added?: string; error?: string }>({});
  const fold = useRef<HTMLDetailsElement>(null);
  const close = (): void => {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    fold.current?.removeAttribute('open');
  };
  useKeys({
    '+': () => {
      fold.current?.setAttribute('open', '');
      fold.current?.querySelector('input')?.focus();
    },
  });
  const add = async (event: Event & { currentTarget: HTMLFormElement }): Promise<void> => {
    const form = event.currentTarget;
    const { url, text, grade } = submitted(event);
    try {
      await request(apiUrl(run, 'review/pages'), { grader, subject, url, text, grade: Number(grade) });
      setOutcome({ added: url });
      form.reset();
      close();
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
  };

  return (
    <div class="found">
      <details ref={fold}>
        <summary>
          Add a page that you found for this query <kbd>+</kbd>
        </summary>
        <form class="row" onSubmit={add} onKeyDown={({ key }) => key === 'Escape' && close()}>
          <label class="field grow">
            <span>Address</span>
            <input name="url" type="url" placeholder="https://" required />
          </label>
          <label class="field grow">
            <span>Its text, to recognise copies (optional)</span>
            <input name="text" />
          </label>
          <label class="field">
            <span>Grade</span>
            <select name="grade">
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
        {outcome.added && `Saved ${outcome.added} for this query.`}
      </p>
    </div>
  );
}

import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { BlindItem, Mark, Rubric } from '../../src/features/review/types.js';
import { labelOf } from '../../src/report/catalog.js';
import { useKeys } from '../hooks.js';
import { Outside } from '../parts/outside.js';
import { spaced } from '../parts/result.js';
import { readDraft, useDraft } from './draft.js';
import { Marks } from './history.js';
import { markDraftKey, type Turns } from './sitting.js';

type Draft = Pick<Mark, 'flags' | 'text'>;

interface ItemProps {
  item: BlindItem;
  rubric: Rubric;
  grader: string;
  mark: Turns['mark'];
}

function Field({ text, url }: BlindItem['fields'][number]): VNode {
  return (
    <>
      {text !== url && text}
      {url && (
        <small class="url">
          <Outside url={url} />
        </small>
      )}
    </>
  );
}

/** One thing to grade, with a key for each grade and flag. */
export function Item({ item, rubric, grader, mark }: ItemProps): VNode {
  const { subject, fields, evidence, version, original, history, grades } = item;
  const draftKey = markDraftKey(grader, subject);
  const [draft, change] = useDraft<Draft>(draftKey);
  const earlier = version === undefined ? history?.at(-1)?.flags : undefined;
  const flags = draft.flags ?? earlier ?? {};
  const editor = useRef<HTMLTextAreaElement>(null);
  const inUse = fields.find(({ name }) => name === rubric.editable)?.text;
  // Keys can come faster than the page is drawn, so they go by the draft as it is kept.
  const kept = (): Draft => ({ flags: earlier, ...readDraft<Draft>(draftKey) });
  const grade = (value: string): void => {
    const { flags, text } = kept();
    mark({ subject, value, flags, text: text === inUse ? undefined : text, version }, `Saved: ${spaced(value)}.`);
  };
  const skip = grades ? undefined : (): void => mark({ subject, value: null }, 'Skipped.');
  const turn = ({ name, values }: Rubric['flags'][number]): void => {
    const { flags = {} } = kept();
    const next = values[(values.indexOf(flags[name] ?? values[0] ?? '') + 1) % values.length] ?? '';
    change({ flags: { ...flags, [name]: next } });
  };
  useKeys({
    ' ': skip,
    e: () => editor.current?.focus(),
    ...Object.fromEntries(rubric.flags.map((flag) => [flag.key, () => turn(flag)])),
    ...Object.fromEntries(rubric.choices.map(({ key, value }) => [key, () => grade(value)])),
  });

  return (
    <div class="grading">
      <dl class="exhibit">
        {fields.map(({ name, text, url }, index) => (
          <div key={index}>
            <dt>{labelOf(name)}</dt>
            <dd dir="auto">
              {name === rubric.editable ? (
                <>
                  <textarea
                    ref={editor}
                    rows={18}
                    aria-label={labelOf(name)}
                    value={draft.text ?? text}
                    onInput={({ currentTarget }) => change({ text: currentTarget.value })}
                    onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
                  />
                  <small>
                    <kbd>e</kbd> to correct it, <kbd>Esc</kbd> to leave. Your text is saved with your grade.
                  </small>
                  {draft.text !== undefined && draft.text !== text && (
                    <button type="button" class="link" onClick={() => change({ text: undefined })}>
                      Drop my changes
                    </button>
                  )}
                </>
              ) : (
                <Field name={name} text={text} url={url} />
              )}
            </dd>
          </div>
        ))}
        {evidence?.map((field, index) => (
          <div key={index} class="pooled">
            <dt>{field.name}</dt>
            <dd dir="auto">
              <Field {...field} />
            </dd>
          </div>
        ))}
      </dl>
      <div class="choices">
        {grades && (
          <div class="notice">
            The graders differ. Your grade settles it.
            <Marks marks={grades} />
          </div>
        )}
        {(history || original) && (
          <section class="past" aria-label="History">
            {original ? 'It has been corrected, and the correction is in use.' : 'Graded before:'}
            {history && <Marks marks={history} />}
            {original && (
              <details>
                <summary>Before any correction</summary>
                <p class="passage">{original}</p>
              </details>
            )}
          </section>
        )}
        {rubric.choices.map(({ key, value, meaning }) => (
          <button key={value} type="button" aria-keyshortcuts={key} onClick={() => grade(value)}>
            <kbd>{key}</kbd>
            <span>
              {value !== key && <strong>{labelOf(value)} </strong>}
              {meaning}
            </span>
          </button>
        ))}
        {rubric.flags.length > 0 && <small>Flags are saved with the grade, so set them first.</small>}
        {rubric.flags.map((flag) => {
          const value = flags[flag.name] ?? flag.values[0];
          return (
            <button
              key={flag.name}
              type="button"
              class="slim flag"
              aria-keyshortcuts={flag.key}
              onClick={() => turn(flag)}
            >
              <kbd>{flag.key}</kbd>
              {labelOf(flag.name)}
              <span class={value === flag.values[0] ? 'tag end' : 'tag pick end'}>{value}</span>
            </button>
          );
        })}
        {skip && (
          <button type="button" class="slim" aria-keyshortcuts="Space" onClick={skip}>
            <kbd>space</kbd>
            Skip
          </button>
        )}
      </div>
    </div>
  );
}

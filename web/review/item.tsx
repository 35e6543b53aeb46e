import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { BlindItem, Rubric } from '../../src/features/review/types.js';
import { labelOf } from '../../src/report/catalog.js';
import { useKeys } from '../hooks.js';
import { Outside } from '../parts/outside.js';
import { spaced } from '../parts/result.js';
import type { Turns } from './sitting.js';

function Opinions({ grades, rubric }: { grades: NonNullable<BlindItem['grades']>; rubric: Rubric }): VNode {
  return (
    <div class="notice">
      The graders differ. Your grade settles it.
      <ul class="list">
        {grades.map(({ grader, value, flags, text }) => (
          <li key={grader}>
            {grader}: <strong>{spaced(value)}</strong>
            {rubric.flags.map(
              ({ name, values }) => flags[name] && flags[name] !== values[0] && `, ${spaced(name)} ${flags[name]}`,
            )}
            {text && <p class="passage">{text}</p>}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** One thing to grade, with a key for each grade and flag. */
export function Item({ item, rubric, mark }: { item: BlindItem; rubric: Rubric; mark: Turns['mark'] }): VNode {
  const { subject, fields, grades } = item;
  const [flags, setFlags] = useState<Record<string, string>>({});
  const editor = useRef<HTMLTextAreaElement>(null);
  const grade = (value: string): void => {
    const edited = editor.current && editor.current.value !== editor.current.defaultValue;
    mark({ subject, value, flags, text: edited ? editor.current?.value : undefined }, `Saved: ${spaced(value)}.`);
  };
  const skip = grades ? undefined : (): void => mark({ subject, value: null }, 'Skipped.');
  const turn = ({ name, values }: Rubric['flags'][number]): void =>
    setFlags((old) => ({
      ...old,
      [name]: values[(values.indexOf(old[name] ?? values[0] ?? '') + 1) % values.length] ?? '',
    }));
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
                    defaultValue={text}
                    onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
                  />
                  <small>
                    <kbd>e</kbd> to correct it, <kbd>Esc</kbd> to leave. Your text is saved with your grade.
                  </small>
                </>
              ) : (
                text !== url && text
              )}
              {url && (
                <small class="url">
                  <Outside url={url} />
                </small>
              )}
            </dd>
          </div>
        ))}
      </dl>
      <div class="choices">
        {grades && <Opinions grades={grades} rubric={rubric} />}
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
            <button key={flag.name} type="button" class="slim" aria-keyshortcuts={flag.key} onClick={() => turn(flag)}>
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

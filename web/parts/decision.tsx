import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Decision } from '../../src/config/decision.js';
import type { Report } from '../../src/report/types.js';
import type { Parameters } from '../address.js';
import { Choice, valuesIn } from './controls.js';

/** A pause between keys after which the verdict follows. */
const PAUSE_MS = 120;
const AMOUNTS: [keyof Decision, string][] = [
  ['wrong_answer_usd', 'A wrong answer costs, $'],
  ['tasks_per_month', 'Tasks a month'],
  ['margin_points', 'Margin, points'],
  ['max_p95_ms', 'Longest p95 wait, ms'],
];

interface Props {
  report: Report;
  /** What the address holds. An empty field stands for the server's settings. */
  values: Record<string, string>;
  onChange(values: Parameters): void;
}

export function DecisionFields({ report: { decision, providers }, values, onChange }: Props): VNode {
  const form = useRef<HTMLFormElement>(null);
  const timer = useRef<number>();
  useEffect(() => () => clearTimeout(timer.current), []);
  const typed = (): void => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => form.current && onChange(valuesIn(form.current)), PAUSE_MS);
  };
  return (
    <form
      ref={form}
      class="row filters decision"
      aria-label="Your decision"
      onSubmit={(event) => event.preventDefault()}
    >
      {AMOUNTS.map(([name, label]) => (
        <label key={name} class="field">
          <span>{label}</span>
          <input
            name={name}
            inputMode="decimal"
            size={8}
            defaultValue={values[name]}
            placeholder={values[name] ? '' : String(decision[name] ?? '')}
            onInput={typed}
          />
        </label>
      ))}
      <Choice
        label="You use today"
        none={(!values.current && decision.current) || 'none'}
        value={values.current}
        options={providers.filter(({ baseline }) => !baseline).map(({ name }) => name)}
        onChange={(current) => onChange({ current })}
      />
    </form>
  );
}

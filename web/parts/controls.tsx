import type { VNode } from 'preact';

export type Option = string | [value: string, label: string];

interface ChoiceProps {
  label: string;
  value: string | undefined;
  options: Option[];
  /** The name of choosing none, where that is allowed. */
  none?: string;
  onChange(value: string | undefined): void;
}

export function Choice({ label, value = '', options, none, onChange }: ChoiceProps): VNode {
  const pairs = options.map((option) => (typeof option === 'string' ? [option, option] : option));
  // An address may ask for a value that this run lacks. It still filters, so it must show.
  if (value !== '' && !pairs.some(([known]) => known === value)) pairs.push([value, value]);
  return (
    <label class={none !== undefined && value !== '' ? 'field set' : 'field'}>
      <span>{label}</span>
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}>
        {none !== undefined && <option value="">{none}</option>}
        {pairs.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A link that looks like a button, and is greyed where it leads nowhere. */
export function Step({ href, children }: { href: string | undefined; children: string }): VNode {
  return href === undefined ? (
    <button type="button" disabled>
      {children}
    </button>
  ) : (
    <a class="button" href={href}>
      {children}
    </a>
  );
}

/** What a form holds, by the names of its fields. */
export function valuesIn(form: HTMLFormElement): Record<string, string> {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
}

/** The same for a form that is being submitted. It stops the browser from sending it. */
export function submitted(event: Event & { currentTarget: HTMLFormElement }): Record<string, string> {
  event.preventDefault();
  return valuesIn(event.currentTarget);
}

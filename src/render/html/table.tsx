import type { ComponentChildren, VNode } from 'preact';

/** A table that scrolls sideways on a narrow screen, also by keyboard. */
export function Table(props: { label: string; class?: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <div class="scroller" tabIndex={0}>
      <table class={props.class} aria-label={props.label}>
        {props.children}
      </table>
    </div>
  );
}

/** The head of a table whose columns have plain names. */
export function Headings({ names }: { names: string[] }): VNode {
  return (
    <thead>
      <tr>
        {names.map((name, at) => (
          <th key={at} scope="col">
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}

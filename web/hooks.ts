import { useEffect, useLayoutEffect } from 'preact/hooks';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · searchproof`;
  }, [title]);
}

/** Listens on the window for as long as the component is shown. */
export function useEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  useLayoutEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  });
}

const TYPED_IN = 'input:not([type=checkbox], [type=radio]), textarea, select, dialog';

/** Single keys, except while the visitor types. Space and Enter stay with the control that has the focus. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useEvent('keydown', (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !(target instanceof Element)) return;
    if (target.closest(key === ' ' || key === 'Enter' ? `${TYPED_IN}, button, a, summary, input` : TYPED_IN)) return;
    const action = actions[key] ?? actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · searchproof`;
  }, [title]);
}

const TYPED_IN = 'input:not([type=checkbox], [type=radio]), textarea, select, dialog';

/** Single keys, except while the visitor types. Space and Enter stay with the control that has the focus. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const pressed = (event: KeyboardEvent): void => {
      const { key, target } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !(target instanceof Element)) return;
      if (target.closest(key === ' ' || key === 'Enter' ? `${TYPED_IN}, button, a, summary, input` : TYPED_IN)) return;
      const action = latest.current[key] ?? latest.current[key.toLowerCase()];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', pressed);
    return () => removeEventListener('keydown', pressed);
  }, []);
}

import { useLayoutEffect, useState } from 'preact/hooks';

// What a grader has typed and not yet saved is kept by the tab, so it outlasts a reload, another view or a new sign-in.

const CHANGED = 'searchproof:draft';
const nameOf = (key: string): string => `${CHANGED}:${key}`;

export function readDraft<T>(key: string): Partial<T> {
  return JSON.parse(sessionStorage.getItem(nameOf(key)) ?? '{}');
}

/** With no draft, forgets it. */
export function keepDraft(key: string, draft?: object): void {
  if (draft) sessionStorage.setItem(nameOf(key), JSON.stringify(draft));
  else sessionStorage.removeItem(nameOf(key));
  dispatchEvent(new Event(CHANGED));
}

export function useDraft<T>(key: string): [draft: Partial<T>, change: (changes: Partial<T>) => void] {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const changed = (): void => redraw({});
    addEventListener(CHANGED, changed);
    return () => removeEventListener(CHANGED, changed);
  }, []);
  return [readDraft<T>(key), (changes) => keepDraft(key, { ...readDraft<T>(key), ...changes })];
}

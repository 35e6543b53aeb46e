import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../src/core/errors.js';

/** The event by which the app learns that the server wants its token. */
export const LOCKED = 'searchproof:locked';

/** With a body, a POST. @throws Error with the server's own words. */
export async function request<T>(url: string, body?: object): Promise<T> {
  const posted = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url, body && posted).catch(() => {
    throw new Error('The server does not answer. Is "searchproof serve" still running?');
  });
  if (response.ok) return response.json();
  if (response.status === 401) dispatchEvent(new Event(LOCKED));
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered with status ${response.status}.`);
}

export interface Loading<T> {
  /** The last that arrived. It stays while the next is on its way. */
  data?: T;
  error?: string;
  busy: boolean;
}

/** Loads an address, and again after the milliseconds that `again` gives for what arrived. */
export function useLoading<T>(url: string, again: (data: T) => number | undefined = () => undefined): Loading<T> {
  const [state, setState] = useState<{ url?: string; data?: T; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    let wait: number | undefined;
    let timer: number | undefined;
    const load = async (): Promise<void> => {
      try {
        if (wait === undefined || !document.hidden) {
          const data = await request<T>(url);
          wait = again(data);
          if (wanted) setState({ url, data });
        }
      } catch (error) {
        if (wanted) setState((old) => ({ url, data: old.url === url ? old.data : undefined, error: messageOf(error) }));
      }
      if (wanted && wait !== undefined) timer = window.setTimeout(load, wait);
    };
    void load();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [url]);
  return { data: state.data, error: state.error, busy: state.url !== url };
}

import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../src/core/errors.js';

/** The event by which the app learns that the server wants its token. */
export const LOCKED = 'searchproof:locked';

/** With a body, a POST. @throws Error with the server's own words. */
export async function fetched(url: string, body?: object): Promise<Response> {
  const posted = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url, body && posted).catch(() => {
    throw new Error('The server does not answer. Is "searchproof serve" still running?');
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event(LOCKED));
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered with status ${response.status}.`);
}

export async function request<T>(url: string, body?: object): Promise<T> {
  return (await fetched(url, body)).json();
}

/** Changes when the run on show does, and then all that is loaded under it is loaded again. */
export const Revision = createContext('');

export interface Loading<T> {
  /** The last that arrived. It stays while the next is on its way. */
  data?: T;
  error?: string;
  busy: boolean;
  reload(): void;
}

/** Loads an address, and again when the run changes, or every so many milliseconds while the page is in view. */
export function useLoading<T>(url: string, everyMs?: number): Loading<T> {
  const [state, setState] = useState<{ url?: string; data?: T; error?: string }>({});
  const revision = useContext(Revision);
  const loader = useRef((): void => {});
  useEffect(() => {
    let [wanted, loading, outdated] = [true, false, false];
    // One request at a time: a slow reply is shown when it comes, however often the run has changed meanwhile.
    const load = async (): Promise<void> => {
      outdated = loading;
      if (loading || !wanted) return;
      loading = true;
      try {
        const data = await request<T>(url);
        if (wanted) setState({ url, data });
      } catch (error) {
        if (wanted) setState((old) => ({ url, data: old.url === url ? old.data : undefined, error: messageOf(error) }));
      }
      loading = false;
      if (outdated) void load();
    };
    loader.current = load;
    const timer = everyMs && window.setInterval(() => document.hidden || loading || load(), everyMs);
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [url]);
  useEffect(() => void loader.current(), [url, revision]);
  return { data: state.data, error: state.error, busy: state.url !== url, reload: () => loader.current() };
}

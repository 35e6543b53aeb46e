import { useRef, useState } from 'preact/hooks';
import { useEvent } from './hooks.js';

export type Parameters = Record<string, string | number | boolean | undefined>;

/** Where the visitor is. All that a view shows follows from it, so that each view can be linked to. */
export interface Place {
  run: string;
  view: string;
  /** The part of the path after the view. */
  item: string;
  parameters: Record<string, string>;
}

function withParameters(path: string, parameters: Parameters = {}): string {
  const given = Object.entries(parameters).filter(
    ([, value]) => value !== undefined && value !== '' && value !== false,
  );
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export function pageUrl(run: string, view = '', parameters?: Parameters): string {
  return withParameters(`/runs/${run}${view && `/${view}`}`, parameters);
}

export function apiUrl(run: string, view: string, parameters?: Parameters): string {
  return `/api${pageUrl(run, view, parameters)}`;
}

/** For a link to a page that leads back here, to this query under this filter. */
export const hereAsBack = (): Parameters => ({ back: location.search.slice(1) });

/** The query's page that `hereAsBack` stood for, or else the one with these parameters. */
export function backUrl({ run, parameters: { back } }: Place, otherwise: Parameters): string {
  return pageUrl(run, 'query', back === undefined ? otherwise : Object.fromEntries(new URLSearchParams(back)));
}

const isLoading = (): boolean => document.querySelector('[aria-busy=true]') !== null;

/** A browser puts the page back where it was before its content has come, so each step keeps its own place and open folds. */
function keepScroll(): void {
  const unfolded = [...document.querySelectorAll('.fold[open] > section')].map(({ id }) => id);
  if (!isLoading()) history.replaceState({ scrollY, unfolded }, '');
}

/** Call it when content has come. It goes to the place that this step of the history had, or to the address's section. */
export function restoreScroll(): void {
  if (isLoading()) return;
  const anchor = location.hash.slice(1);
  for (const id of history.state?.unfolded ?? [anchor])
    document.getElementById(id)?.closest('details')?.setAttribute('open', '');
  if (history.state) scrollTo(0, history.state.scrollY);
  else document.getElementById(anchor)?.scrollIntoView();
}

/** With `replace`, the step is left out of the browser's history. */
export function go(url: string, { replace = false, scroll = false } = {}): void {
  if (!replace) keepScroll();
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
  if (scroll) scrollTo(0, 0);
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (!link || event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  if (link.origin !== location.origin || link.target || link.hash || link.pathname.startsWith('/api/')) return;
  event.preventDefault();
  go(link.href, 'stay' in link.dataset ? { replace: true } : { scroll: true });
}

export function usePlace(): Place {
  const here = (): string => location.pathname + location.search;
  const [address, setAddress] = useState(here);
  const settling = useRef<number>();
  useEvent('scroll', () => {
    clearTimeout(settling.current);
    settling.current = window.setTimeout(keepScroll, 200);
  });
  useEvent('popstate', () => setAddress(here()));
  useEvent('click', followLink);
  const { pathname, searchParams } = new URL(address, location.origin);
  const [, , run = '', view = '', item = ''] = pathname.split('/');
  return { run, view, item, parameters: Object.fromEntries(searchParams) };
}

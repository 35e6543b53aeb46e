import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Around } from '../../src/render/html/surroundings.js';
import type { Link } from '../../src/render/links.js';
import { pageUrl, restoreScroll } from '../address.js';
import type { Loading } from '../api.js';

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Problem({ message }: { message: string | undefined }): VNode | null {
  return message === undefined ? null : (
    <p class="notice bad" role="alert">
      {message}
    </p>
  );
}

export const Waiting = (): VNode => (
  <p class="waiting" role="status" aria-busy="true">
    Reading the store…
  </p>
);

function linkUrl(own: string, { run, view, opens: _, ...filter }: Link): string {
  return pageUrl(run === undefined ? own : encodeURIComponent(run), view ?? 'queries', view ? {} : filter);
}

interface LoadedProps<T> {
  from: Loading<T>;
  /** The run whose explorer the figures inside link to. */
  run?: string;
  /** It is only a part of the page, which says nothing until it has come. */
  quietly?: boolean;
  children(data: T): ComponentChildren;
}

/** What has loaded, in its providers' colours; until then a word on the wait or on what went wrong. */
export function Loaded<T extends object>({
  from: { data, error, busy },
  run,
  quietly,
  children,
}: LoadedProps<T & { palette?: string[] }>): VNode {
  useLayoutEffect(restoreScroll, [busy]);
  if (!data && quietly) return <div aria-busy={busy} />;
  if (!data && error !== undefined) {
    return (
      <Empty title="This could not be shown">
        <p role="alert">{error}</p>
        <a href="/">See the list of runs</a>
      </Empty>
    );
  }
  if (!data) return <Waiting />;
  return (
    <Around.Provider
      value={{
        palette: data.palette ?? [],
        linkTo: run ? (link) => linkUrl(run, link) : undefined,
      }}
    >
      <Problem message={error} />
      <div aria-busy={busy}>{children(data)}</div>
    </Around.Provider>
  );
}

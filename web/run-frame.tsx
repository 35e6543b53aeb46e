import type { FunctionComponent, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { formatMoment } from '../src/render/document.js';
import type { StateReply } from '../src/server/routes/runs.js';
import { apiUrl, go, type Place, pageUrl } from './address.js';
import { Revision, useLoading } from './api.js';
import { Progress } from './parts/progress.js';
import { Loaded } from './parts/states.js';

const REFRESH_MS = 1500;

interface FrameProps {
  place: Place;
  Page: FunctionComponent<Place>;
  /** The view that stands for this one in another run. */
  tab: string;
}

/** Holds a page to one run, keeps it up to date with that run, and offers a newer one. */
export function RunFrame({ place, Page, tab }: FrameProps): VNode {
  const { run, view } = place;
  const loading = useLoading<StateReply>(apiUrl(run, 'state'), REFRESH_MS);
  const id = loading.data && encodeURIComponent(loading.data.id);
  // "latest" may name another run a moment later, so the address takes the run's own id before anything is shown.
  useLayoutEffect(() => {
    if (id && id !== run)
      go(
        location.href.replace(`/runs/${run}`, () => `/runs/${id}`),
        { replace: true },
      );
  }, [id]);

  return (
    <Loaded from={id === run ? loading : { ...loading, data: undefined }}>
      {(state) => (
        // The last trials of an unfinished run are rewritten in place, which changes no count.
        <Revision.Provider value={state.complete ? state.revision : `${Math.floor(Date.now() / 2 / REFRESH_MS)}`}>
          {state.newer && (
            <p class="newer">
              A newer run began at {formatMoment(state.newer.createdAt)} UTC.{' '}
              <a href={pageUrl(encodeURIComponent(state.newer.id), tab)}>Open the newer run</a>
            </p>
          )}
          {(view === '' || view === 'changes') && <Progress run={run} />}
          <Page key={view} {...place} />
        </Revision.Provider>
      )}
    </Loaded>
  );
}

import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import { percent } from '../../src/core/words.js';
import { Provider } from '../../src/render/html/provider.js';
import { nameOf } from '../../src/report/catalog.js';
import type { PicksReply } from '../../src/server/explore/picks.js';
import type { RunsReply } from '../../src/server/routes/runs.js';
import { apiUrl } from '../address.js';
import { request } from '../api.js';

/** By run: its picks, or why there are none, and the revision of the run that they hold for. */
type Known = Record<string, { revision: string; picks: PicksReply | string }>;

/** Loads the runs' verdicts after the list, newest first and one at a time, and again for a run that has changed. */
export function usePicks(runs: RunsReply['runs']): Known {
  const [known, setKnown] = useState<Known>({});
  const next = runs.find(({ id, status, revision }) => status !== 'running' && known[id]?.revision !== revision);
  useEffect(() => {
    if (!next) return;
    const { id, revision } = next;
    void request<PicksReply>(apiUrl(encodeURIComponent(id), 'picks'))
      .catch((error: unknown) => `The verdict could not be read. ${messageOf(error)}`)
      .then((picks) => setKnown((old) => ({ ...old, [id]: { revision, picks } })));
  }, [next?.id, next?.revision]);
  return known;
}

export function Picks({ picks, provisional }: { picks: PicksReply | string | undefined; provisional: boolean }): VNode {
  if (typeof picks !== 'object') return <span class="quiet">{picks ?? '…'}</span>;
  const { headline, bands } = picks;
  return (
    <div class="picks">
      {bands.map(({ band, pick, status, score, alone }) => {
        const standing = provisional ? 'provisional' : alone ? 'no rival' : status;
        return (
          <p key={band}>
            {bands.length > 1 && <span class="quiet">{band}: </span>}
            {pick === null ? (
              'No pick'
            ) : (
              <>
                Pick: <Provider name={pick} />{' '}
                <span class={standing === 'settled' ? 'tag good' : 'tag middling'}>{standing}</span>
                <small>
                  {nameOf(headline)} {percent(score)}
                </small>
              </>
            )}
          </p>
        );
      })}
    </div>
  );
}

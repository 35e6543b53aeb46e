import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { ReportView } from '../../src/render/html/report-view.js';
import type { ReportReply } from '../../src/server/routes/runs.js';
import { apiUrl, go, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Choice } from '../parts/controls.js';
import { LiveProgress } from '../parts/progress.js';
import { Loaded } from '../parts/states.js';

const REFRESH_MS = 3000;

export function ReportPage({ run, parameters: { by } }: Place): VNode {
  const loading = useLoading<ReportReply>(apiUrl(run, 'report', { by }), ({ report }) =>
    report.run.complete ? undefined : REFRESH_MS,
  );
  useTitle('Report');
  // The browser looked for the address's section before there was one.
  const arrived = loading.data !== undefined;
  useEffect(() => {
    if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, [arrived]);

  return (
    <Loaded from={loading} run={run}>
      {(page) => (
        <>
          {!page.report.run.complete && <LiveProgress run={run} />}
          <ReportView
            page={page}
            tools={
              <>
                <a class="button" href={apiUrl(run, 'report.html', { by })} download>
                  Download report
                </a>
                {page.fields.length > 0 && (
                  <Choice
                    label="Also slice by"
                    none="nothing"
                    value={by}
                    options={page.fields}
                    onChange={(field) => go(pageUrl(run, '', { by: field }))}
                  />
                )}
              </>
            }
          />
        </>
      )}
    </Loaded>
  );
}

import type { VNode } from 'preact';
import { ReportView } from '../../src/render/html/report-view.js';
import type { ReportReply } from '../../src/server/routes/runs.js';
import { apiUrl, go, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Choice } from '../parts/controls.js';
import { Download } from '../parts/download.js';
import { Loaded } from '../parts/states.js';

export function ReportPage({ run, parameters: { by } }: Place): VNode {
  useTitle('Report');
  return (
    <Loaded from={useLoading<ReportReply>(apiUrl(run, 'report', { by }))} run={run}>
      {(page) => (
        <ReportView
          page={page}
          tools={
            <>
              <Download class="button" url={apiUrl(run, 'report.html', { by })}>
                Download report
              </Download>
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
      )}
    </Loaded>
  );
}

import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { ReportView } from '../../src/render/html/report-view.js';
import type { ReportReply } from '../../src/server/routes/runs.js';
import { apiUrl, go, type Parameters, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Choice } from '../parts/controls.js';
import { DecisionFields } from '../parts/decision.js';
import { Download } from '../parts/download.js';
import { Loaded, Problem } from '../parts/states.js';

export function ReportPage({ run, parameters }: Place): VNode {
  useTitle('Report');
  const loading = useLoading<ReportReply>(apiUrl(run, 'report', parameters));
  // A value that is half typed can be refused, and must not take its field away.
  const shown = useRef<ReportReply>();
  shown.current = loading.data ?? shown.current;
  const change = (changes: Parameters, replace = false): void =>
    go(pageUrl(run, '', { ...parameters, ...changes }), { replace });
  return (
    <Loaded from={shown.current ? { ...loading, data: shown.current, error: undefined } : loading} run={run}>
      {(page) => (
        <ReportView
          page={page}
          tools={
            <>
              <Download class="button primary" url={apiUrl(run, 'memo.html', parameters)}>
                Download memo
              </Download>
              <Download class="button" url={apiUrl(run, 'report.html', parameters)}>
                Download report
              </Download>
              <DecisionFields report={page.report} values={parameters} onChange={(values) => change(values, true)} />
              <Problem message={loading.error} />
              {page.fields.length > 0 && (
                <Choice
                  label="Also slice by"
                  none="nothing"
                  value={parameters.by}
                  options={page.fields}
                  onChange={(field) => change({ by: field })}
                />
              )}
            </>
          }
        />
      )}
    </Loaded>
  );
}

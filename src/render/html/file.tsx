import { parseHTML } from 'linkedom';
import type { VNode } from 'preact';
import { count } from '../../core/words.js';
import type { RunData } from '../../report/data.js';
import type { Report } from '../../report/types.js';
import { sum } from '../../stats/describe.js';
import type { Section } from '../document.js';
import { Brand } from './brand.js';
import { paletteOf, reportPage } from './page-data.js';
import { ReportView } from './report-view.js';
import { standalone, stylesheet } from './standalone.js';

function LeftOut({ report: { providers, run } }: { report: Report }): VNode {
  const trials = sum(providers.flatMap((provider) => Object.values(provider.trials)));
  return (
    <footer id="left-out" class="part">
      <p class="note">
        The figures in this file cover all {count(trials, 'trial')}. But for examples, the trials themselves are left
        out: the queries, results, answers and raw exchanges. Whoever holds the store can read them with{' '}
        <code>searchproof serve</code>, or write them out with <code>searchproof export {run.id}</code>.
      </p>
    </footer>
  );
}

/** Without the run's `data` it has no latency distributions. */
export async function reportToHtml(report: Report, sections: Section[], data?: RunData): Promise<string> {
  const body = (
    <>
      <header class="masthead">
        <Brand />
        <span class="quiet end">Run {report.run.id}</span>
      </header>
      <main>
        <ReportView page={reportPage(report, sections, data)}>
          <LeftOut report={report} />
        </ReportView>
      </main>
    </>
  );
  return standalone({
    title: `report ${report.run.id}`,
    css: await stylesheet('report'),
    palette: data ? await paletteOf(data.store) : report.providers.map(({ name }) => name),
    document: parseHTML('<html></html>').document,
    body,
  });
}

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { parseHTML } from 'linkedom';
import type { VNode } from 'preact';
import { render } from 'preact-render-to-string';
import { packagePath } from '../../core/package.js';
import { count } from '../../core/words.js';
import type { RunData } from '../../report/data.js';
import type { Report } from '../../report/types.js';
import { sum } from '../../stats/describe.js';
import type { Section } from '../document.js';
import { Brand, ICON } from './brand.js';
import { paletteOf, reportPage } from './page-data.js';
import { ReportView } from './report-view.js';
import { Around } from './surroundings.js';

function LeftOut({ report: { providers, run } }: { report: Report }): VNode {
  const trials = sum(providers.flatMap((provider) => Object.values(provider.trials)));
  return (
    <footer id="left-out" class="part">
      <p class="note">
        The figures in this file cover all {count(trials, 'trial')}. The trials themselves are left out: the queries,
        results, answers and raw exchanges. Whoever holds the store can read them with <code>searchproof serve</code>,
        or write them out with <code>searchproof export {run.id}</code>.
      </p>
    </footer>
  );
}

/** One file with no script, which loads nothing. Without the run's `data` it has no latency distributions. */
export async function reportToHtml(report: Report, sections: Section[], data?: RunData): Promise<string> {
  const css = await readFile(packagePath('dist', 'web', 'report.css'), 'utf8');
  const policy = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(css).digest('base64')}'; img-src data:; base-uri 'none'; form-action 'none'`;
  const palette = data ? await paletteOf(data.store) : report.providers.map(({ name }) => name);
  const page = (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`searchproof report ${report.run.id}`}</title>
        <link rel="icon" href={ICON} />
        <style dangerouslySetInnerHTML={{ __html: css }} />
      </head>
      <body>
        <header class="masthead">
          <Brand />
          <span class="quiet end">Run {report.run.id}</span>
        </header>
        <main>
          <Around.Provider value={{ palette, document: parseHTML('<html></html>').document }}>
            <ReportView page={reportPage(report, sections, data)}>
              <LeftOut report={report} />
            </ReportView>
          </Around.Provider>
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}

import type { FunctionComponent, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Brand } from '../src/render/html/brand.js';
import { type Place, pageUrl, usePlace } from './address.js';
import { LOCKED } from './api.js';
import { ChangesPage } from './pages/changes.js';
import { CitationsPage } from './pages/citations.js';
import { ExchangePage } from './pages/exchange.js';
import { QueriesPage } from './pages/queries.js';
import { QueryPage } from './pages/query.js';
import { ReportPage } from './pages/report.js';
import { ReviewPage } from './pages/review.js';
import { RunsPage } from './pages/runs.js';
import { SignIn } from './pages/sign-in.js';
import { Empty } from './parts/states.js';
import { RunFrame } from './run-frame.js';

const VIEWS: { view: string; tab: string; Page: FunctionComponent<Place> }[] = [
  { view: '', tab: 'Report', Page: ReportPage },
  { view: 'queries', tab: 'Queries', Page: QueriesPage },
  { view: 'query', tab: 'Queries', Page: QueryPage },
  { view: 'citations', tab: 'Queries', Page: CitationsPage },
  { view: 'exchanges', tab: 'Queries', Page: ExchangePage },
  { view: 'changes', tab: 'Changes', Page: ChangesPage },
  { view: 'review', tab: 'Grade', Page: ReviewPage },
];
const TABS = VIEWS.filter(({ tab }, index) => tab !== VIEWS[index - 1]?.tab);

function Lost(): VNode {
  return (
    <Empty title="There is no such page">
      <a href="/">See the list of runs</a>
    </Empty>
  );
}

export function App(): VNode {
  const place = usePlace();
  const { run, view } = place;
  const [locked, setLocked] = useState(false);
  useLayoutEffect(() => addEventListener(LOCKED, () => setLocked(true)), []);

  // After a change of view the keyboard starts in the new content, as it would on a new page.
  const main = useRef<HTMLElement>(null);
  const key = `${run}/${view}`;
  const first = useRef(key);
  useEffect(() => {
    if (first.current !== key && !main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    first.current = key;
  }, [key]);

  const current = VIEWS.find((entry) => entry.view === view);
  const tab = TABS.find(({ tab }) => tab === current?.tab)?.view ?? '';
  const page =
    run === '' ? <RunsPage /> : current ? <RunFrame key={run} place={place} Page={current.Page} tab={tab} /> : <Lost />;
  return (
    <>
      <header class="masthead">
        <a class="skip" href="#main">
          Skip to content
        </a>
        <a class="home" href="/">
          <Brand />
        </a>
        {!locked && (
          <nav class="tabs" aria-label="Views">
            <a href="/" aria-current={run === '' ? 'page' : undefined}>
              Runs
            </a>
            {run !== '' &&
              TABS.map(({ view, tab }) => (
                <a key={tab} href={pageUrl(run, view)} aria-current={tab === current?.tab ? 'page' : undefined}>
                  {tab}
                </a>
              ))}
          </nav>
        )}
        {run !== '' && <span class="quiet end run-name">Run {run}</span>}
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        {locked ? <SignIn done={() => setLocked(false)} /> : page}
      </main>
    </>
  );
}

import type { ComponentChildren, VNode } from 'preact';
import type { Section } from '../document.js';
import { BlockView } from './blocks.js';
import { Duels } from './duels.js';
import { Heat } from './heat.js';
import { Latencies } from './latency.js';
import type { ReportPage } from './page-data.js';
import { Standings } from './standings.js';
import { Tradeoffs } from './tradeoffs.js';
import { Trend } from './trend.js';

interface Part {
  id: string;
  title: string;
  body: ComponentChildren;
}

/** Sections that the first screen draws in its own way. */
const IN_STANDINGS = ['verdict', 'headline'];

export function plainPart({ id, title, blocks }: Section): Part {
  const body = blocks.map((block, index) => <BlockView key={index} block={block} label={title} />);
  return { id, title, body };
}

/** The drawn parts lead, and every other section follows as it is. */
function partsOf({ report, sections, latencies }: ReportPage): Part[] {
  const drawn = (id: string, draw: (section: Section) => Partial<Part> = () => ({})): Part[] =>
    sections.filter((section) => section.id === id).map((section) => ({ ...plainPart(section), ...draw(section) }));
  const scored = report.providers.some(({ metrics }) => metrics[report.run.headline]?.n);
  const leading: Part[] = [
    ...drawn('winner'),
    ...drawn('warnings'),
    ...drawn('monthly'),
    ...(scored ? [{ id: 'tradeoffs', title: 'What quality costs', body: <Tradeoffs report={report} /> }] : []),
    ...(report.pairs.length > 0 ? [{ id: 'duels', title: 'Who beats whom', body: <Duels report={report} /> }] : []),
    ...drawn('slices', () => ({ body: <Heat report={report} /> })),
    ...(latencies.length > 0 ? [{ id: 'latency', title: 'Latency', body: <Latencies spreads={latencies} /> }] : []),
  ];
  const shown = [...IN_STANDINGS, ...leading.map(({ id }) => id)];
  const { history, run } = report;
  const withTrend = (part: Part): Part =>
    part.id === 'history' && history
      ? { ...part, body: [<Trend key="trend" history={history} headline={run.headline} />, part.body] }
      : part;
  return [
    ...leading,
    ...sections
      .filter(({ id }) => !shown.includes(id))
      .map(plainPart)
      .map(withTrend),
  ];
}

export function PartView({ id, title, body }: Part): VNode {
  return (
    <section id={id} class="part">
      <h2>{title}</h2>
      {body}
    </section>
  );
}

interface ReportViewProps {
  page: ReportPage;
  /** Controls that stand under the table of contents. */
  tools?: ComponentChildren;
  /** A footer. */
  children?: ComponentChildren;
}

export function ReportView({ page, tools, children }: ReportViewProps): VNode {
  const parts = partsOf(page);
  return (
    <div class="report">
      <div>
        <Standings report={page.report} />
        {parts.map((part) => (
          <PartView key={part.id} {...part} />
        ))}
        {children}
      </div>
      <div class="margin">
        <nav class="contents" aria-label="Sections">
          {[{ id: 'verdict', title: 'Verdict' }, ...parts].map(({ id, title }) => (
            <a key={id} href={`#${id}`}>
              {title}
            </a>
          ))}
        </nav>
        {tools && <div class="tools">{tools}</div>}
      </div>
    </div>
  );
}

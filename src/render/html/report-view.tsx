import type { ComponentChildren, VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { type Block, type Cell, cellText, type Section } from '../document.js';
import { shortNames } from '../names.js';
import { BlockView } from './blocks.js';
import { Duels } from './duels.js';
import { Heat } from './heat.js';
import { Latencies } from './latency.js';
import type { ReportPage } from './page-data.js';
import { paletteFor } from './provider.js';
import { Standings } from './standings.js';
import { Around } from './surroundings.js';
import { hasTradeoffs, Tradeoffs } from './tradeoffs.js';
import { TrendChart } from './trend.js';

interface Part extends Pick<Section, 'id' | 'title' | 'leads'> {
  body: ComponentChildren;
}

/** Sections that the first screen draws in its own way. */
const IN_STANDINGS = ['verdict', 'headline'];

/** Parts that belong to the decision. Every other is folded away. */
const UNFOLDED = ['warnings', 'monthly', 'tradeoffs'];
/** Sections whose tables lose the columns that are zero or unknown for everyone. */
const SPARSE = ['monthly', 'cost', 'trials'];

function withoutBlanks(section: Section): Section[] {
  if (!SPARSE.includes(section.id)) return [section];
  const blocks = section.blocks.flatMap((block): Block[] => {
    if (block.kind !== 'table') return [block];
    const kept = (_: Cell, at: number): boolean =>
      at === 0 || block.rows.some((row) => !/^(\$?0|unknown|–)$/.test(cellText(row[at] ?? '')));
    const columns = block.columns.filter(kept);
    return columns.length > 1 ? [{ ...block, columns, rows: block.rows.map((row) => row.filter(kept)) }] : [];
  });
  return blocks.some(({ kind }) => kind === 'table') ? [{ ...section, blocks }] : [];
}

export function plainPart({ id, title, blocks, leads, trend }: Section): Part {
  const body = blocks.map((block, index) => <BlockView key={index} block={block} label={title} />);
  return { id, title, leads, body: [trend && <TrendChart key="trend" {...trend} />, body] };
}

/** The drawn parts lead, and every other section follows as it is. */
function partsOf({ report, sections: all, latencies }: ReportPage): Part[] {
  const sections = all.flatMap(withoutBlanks);
  const drawn = (id: string, draw: (section: Section) => Partial<Part> = () => ({})): Part[] =>
    sections.filter((section) => section.id === id).map((section) => ({ ...plainPart(section), ...draw(section) }));
  const leading: Part[] = [
    ...sections.filter(({ leads }) => leads).map(plainPart),
    ...drawn('warnings'),
    ...drawn('monthly'),
    ...(hasTradeoffs(report)
      ? [{ id: 'tradeoffs', title: 'What quality costs', body: <Tradeoffs report={report} /> }]
      : []),
    ...(report.pairs.length > 0 ? [{ id: 'duels', title: 'Who beats whom', body: <Duels report={report} /> }] : []),
    ...drawn('slices', () => ({ body: <Heat report={report} /> })),
    ...(latencies.length > 0 ? [{ id: 'latency', title: 'Latency', body: <Latencies spreads={latencies} /> }] : []),
  ];
  const shown = [...IN_STANDINGS, ...leading.map(({ id }) => id)];
  return [...leading, ...sections.filter(({ id }) => !shown.includes(id)).map(plainPart)];
}

export function PartView({ id, title, body }: Part): VNode {
  return (
    <section id={id} class="part">
      <h2>{title}</h2>
      {body}
    </section>
  );
}

/** The anchor is inside the fold, so a browser opens the fold to reach it. */
function Fold({ id, title, body }: Part): VNode {
  return (
    <details class="fold">
      <summary>
        <h2>{title}</h2>
      </summary>
      <section id={id} class="part">
        {body}
      </section>
    </details>
  );
}

interface ReportViewProps {
  page: ReportPage;
  /** Controls that stand beside the verdict, or under it on a narrow screen. */
  tools?: ComponentChildren;
  /** A footer. */
  children?: ComponentChildren;
}

export function ReportView({ page, tools, children }: ReportViewProps): VNode {
  const parts = partsOf(page);
  const around = useContext(Around);
  const names = page.report.providers.map(({ name }) => name);
  return (
    <Around.Provider value={{ ...around, palette: paletteFor(names, around.palette), short: shortNames(names) }}>
      <div class="report">
        <Standings report={page.report} />
        <div class="margin">
          {tools && <div class="tools">{tools}</div>}
          <nav class="contents" aria-label="Sections">
            {[{ id: 'verdict', title: 'Verdict' }, ...parts].map(({ id, title }) => (
              <a key={id} href={`#${id}`}>
                {title}
              </a>
            ))}
          </nav>
        </div>
        <div>
          {parts.map((part) =>
            part.leads || UNFOLDED.includes(part.id) ? (
              <PartView key={part.id} {...part} />
            ) : (
              <Fold key={part.id} {...part} />
            ),
          )}
          {children}
        </div>
      </div>
    </Around.Provider>
  );
}

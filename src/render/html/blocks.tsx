import { Fragment, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { chunks } from '../../core/collections.js';
import { count } from '../../core/words.js';
import { type Block, type Cell, cellText, type RichCell } from '../document.js';
import { Interval, IntervalAxis, WHOLE_RANGE } from './interval.js';
import { Provider, SIDE_BY_SIDE } from './provider.js';
import { Around, Behind } from './surroundings.js';
import { Table } from './table.js';

/** A page stays small whatever the size of the run. */
const MOST_ROWS = 300;
const WORDS_OF_FIGURES = /\b(ms|s|min|days?|to|of|unknown)\b/g;

const isFigure = (text: string): boolean => !/\p{L}/u.test(text.replace(WORDS_OF_FIGURES, ''));

const rich = (cell: Cell | undefined): RichCell => (typeof cell === 'object' ? cell : { text: cell ?? '' });

interface Column {
  name: string;
  numeric: boolean;
  /** Some of its cells have an interval to draw. */
  drawn: boolean;
  /** The provider that it is named for. */
  provider: string | undefined;
}

/** Sets the interval that follows a figure in quieter type. */
export function Figure({ text }: { text: string }): VNode {
  const [, value = text, interval] = text.match(/^(\S+) (\(.*\))$/) ?? [];
  return (
    <>
      <span class={text === 'unknown' ? 'quiet' : undefined}>{value}</span>
      {interval && <small> {interval}</small>}
    </>
  );
}

/** `provider` is that of the cell's column or row. A link that compares two providers has no need of it. */
function CellView({ cell, numeric, provider }: { cell: RichCell; numeric: boolean; provider?: string }): VNode {
  const { text, trials, parts } = cell;
  if (cell.provider) return <Provider name={cell.provider} label={text} />;
  if (parts) {
    return (
      <>
        {parts.map((part, at) => (
          <CellView key={at} cell={rich(part)} numeric={false} provider={provider} />
        ))}
      </>
    );
  }
  return (
    <Behind trials={trials && (trials.better === undefined ? { provider, ...trials } : trials)}>
      {numeric ? <Figure text={text} /> : text}
    </Behind>
  );
}

function LeftOut({ total }: { total: number }): VNode | null {
  if (total <= MOST_ROWS) return null;
  return (
    <p class="note">
      {count(total - MOST_ROWS, 'more row is', 'more rows are')} left out here. The JSON report has all.
    </p>
  );
}

function BlockTable({ columns, rows: all, label }: { columns: string[]; rows: Cell[][]; label: string }): VNode {
  const { palette } = useContext(Around);
  const rows = all.slice(0, MOST_ROWS);
  const kinds = columns.map(
    (name, at): Column => ({
      name,
      numeric: at > 0 && rows.every((row) => isFigure(cellText(row[at] ?? ''))),
      drawn: rows.some((row) => rich(row[at]).bar),
      provider: at > 0 && palette.includes(name) ? name : undefined,
    }),
  );
  // A row that opens with an empty cell continues the one above.
  const owners = rows.map((_, index) =>
    (rows.findLast((row, at) => at <= index && row[0] !== '') ?? []).flatMap((cell) => rich(cell).provider ?? []),
  );

  return (
    <>
      <Table label={label}>
        <thead>
          <tr>
            {kinds.map(({ name, numeric, drawn, provider }) => (
              <Fragment key={name}>
                {name === '' ? (
                  <td />
                ) : (
                  <th scope="col" class={numeric ? 'number' : undefined}>
                    {provider ? <Provider name={provider} /> : name}
                  </th>
                )}
                {drawn && (
                  <td class="drawn">
                    <IntervalAxis ticks={WHOLE_RANGE} />
                  </td>
                )}
              </Fragment>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} class={row[0] === '' ? 'continued' : undefined}>
              {kinds.map((column, at) => {
                const { numeric, drawn, provider = owners[index]?.[0] } = column;
                const cell = rich(row[at]);
                return (
                  <Fragment key={at}>
                    <td class={numeric ? 'number' : undefined}>
                      <CellView cell={cell} numeric={numeric} provider={provider} />
                    </td>
                    {drawn && (
                      <td class="drawn">
                        <Interval metric={cell.bar} provider={provider} ticks={WHOLE_RANGE} />
                      </td>
                    )}
                  </Fragment>
                );
              })}
            </tr>
          ))}
        </tbody>
      </Table>
      <LeftOut total={all.length} />
    </>
  );
}

/** A table with a column for each of many providers is drawn in parts, and each part repeats the other columns. */
function TableInParts({ columns, rows, label }: { columns: string[]; rows: Cell[][]; label: string }): VNode {
  const { palette } = useContext(Around);
  const named = [...columns.keys()].filter((at) => at > 0 && palette.includes(columns[at] ?? ''));
  const parts = named.length > 0 ? [...chunks(named, SIDE_BY_SIDE)] : [named];
  return (
    <>
      {parts.map((part, index) => {
        const kept = (_: Cell, at: number): boolean => part.includes(at) || !named.includes(at);
        return (
          <BlockTable
            key={index}
            columns={columns.filter(kept)}
            rows={rows.map((row) => row.filter(kept))}
            label={label}
          />
        );
      })}
    </>
  );
}

const TONES: Record<string, string> = { good: 'good', weak: 'middling' };

/** A name such as "Size (weak)" gets its rating as a tag. */
function Term({ name }: { name: string }): VNode {
  const [, topic = name, rating] = name.match(/^(.+) \((good|weak|unknown)\)$/) ?? [];
  return (
    <>
      {topic} {rating && <span class={`tag ${TONES[rating] ?? ''}`}>{rating}</span>}
    </>
  );
}

function Facts({ rows }: { rows: [string, string][] }): VNode {
  const { palette } = useContext(Around);
  return (
    <>
      <dl class="facts">
        {rows.slice(0, MOST_ROWS).map(([name, value]) => (
          <div key={name}>
            <dt>{palette.includes(name) ? <Provider name={name} whole /> : <Term name={name} />}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <LeftOut total={rows.length} />
    </>
  );
}

/** Draws any block of any section. `label` names a table for a screen reader. */
export function BlockView({ block, label }: { block: Block; label: string }): VNode {
  switch (block.kind) {
    case 'text':
      return <p class={block.quiet ? 'note' : undefined}>{block.text}</p>;
    case 'command':
      return (
        <p>
          <code class="command">{block.text}</code>
        </p>
      );
    case 'list':
      return (
        <>
          <ul class="list">
            {block.items.slice(0, MOST_ROWS).map((item) => (
              <li key={item}>{item}</li>
            ))}
          </ul>
          <LeftOut total={block.items.length} />
        </>
      );
    case 'links':
      return (
        <ul class="list">
          {block.items.map(({ text, url }) => (
            <li key={text}>
              <a href={url} rel="noreferrer">
                {text}
              </a>
            </li>
          ))}
        </ul>
      );
    case 'facts':
      return <Facts rows={block.rows} />;
    case 'table':
      return <TableInParts columns={block.columns} rows={block.rows} label={label} />;
  }
}

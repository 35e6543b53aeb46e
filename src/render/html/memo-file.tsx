import type { VNode } from 'preact';
import { count } from '../../core/words.js';
import type { RunData } from '../../report/data.js';
import type { Report } from '../../report/types.js';
import { fitted } from '../memo/fit.js';
import { type Memo, memoOn, type Topic } from '../memo/memo.js';
import { Brand } from './brand.js';
import { MemoChart } from './memo-chart.js';
import { standalone, stylesheet } from './standalone.js';
import { Headings } from './table.js';

function TopicView({ id, title, paragraphs }: Topic): VNode {
  return (
    <section id={id} class="topic">
      <h2>{title}</h2>
      <div>
        {paragraphs.map((text, at) => (
          <p key={at}>{text}</p>
        ))}
      </div>
    </section>
  );
}

function Examples({ sides: names, examples }: Memo): VNode {
  return (
    <section id="examples">
      <h2>Where the pick and its rival differ</h2>
      <table>
        <Headings names={['Query', ...names]} />
        <tbody>
          {examples.map(({ query, sides }, row) => (
            <tr key={row}>
              <th scope="row">
                <bdi>{query}</bdi>
              </th>
              {sides.map(({ better, outcome, gave }, at) => (
                <td key={at} data-label={names[at]}>
                  <b class={better ? 'better' : 'worse'}>{outcome}.</b> <bdi>{gave}</bdi>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** One sheet for whoever signs. Without the run's `data` it has no examples. */
export async function reportToMemo(report: Report, data?: RunData): Promise<string> {
  const { memo, points } = fitted(await memoOn(report, data));
  const { run, method } = report;
  const css = `${await stylesheet('memo')}@media print{:root{font-size:${points}pt}}`;
  const body = (
    <main class="memo">
      <header>
        <Brand />
        <span class="quiet">
          Decision memo · {count(method.query_set.asked, 'query', 'queries')} · {run.created_at.slice(0, 10)}
        </span>
      </header>
      <h1 class={memo.title.length > 60 ? 'long' : undefined}>{memo.title}</h1>
      <p id="recommendation">{memo.why}</p>
      <MemoChart memo={memo} report={report} />
      {memo.before.map(TopicView)}
      {memo.examples.length > 0 && <Examples {...memo} />}
      {memo.after.map(TopicView)}
      <footer>{memo.footer}</footer>
    </main>
  );
  return standalone({ title: `memo ${run.id}`, css, palette: memo.rows.map(({ name }) => name), body });
}

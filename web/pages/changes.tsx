import type { VNode } from 'preact';
import { count, shorten } from '../../src/core/words.js';
import { formatMoment } from '../../src/render/document.js';
import { Provider } from '../../src/render/html/provider.js';
import { PartView, plainPart } from '../../src/render/html/report-view.js';
import { Headings, Table } from '../../src/render/html/table.js';
import type { ChangesReply } from '../../src/server/routes/changes.js';
import { apiUrl, go, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Choice } from '../parts/controls.js';
import { Result } from '../parts/result.js';
import { Empty, Loaded } from '../parts/states.js';

function Flips({ run, base, flips, flipped }: NonNullable<ChangesReply['diff']> & { run: string }): VNode {
  return (
    <>
      <Table label="Queries that flipped">
        <Headings names={['Provider', 'Query', 'Base', 'New']} />
        <tbody>
          {flips.map(({ provider, query_id: id, query, ...scores }) => (
            <tr key={`${provider} ${id}`}>
              <td>
                <Provider name={provider} />
              </td>
              <td dir="auto">{shorten(query, 200)}</td>
              <td>
                {/* The base run may know the query by another id. */}
                <a href={pageUrl(base, 'queries', { search: query.slice(0, 200) })}>
                  <Result score={scores.base} states={[]} />
                </a>
              </td>
              <td>
                <a href={pageUrl(run, 'query', { id, provider })}>
                  <Result score={scores.next} states={[]} />
                </a>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      {flipped > flips.length && (
        <p class="note">
          {count(flipped - flips.length, 'more is', 'more are')} left out. <code>searchproof diff --json</code> lists
          all.
        </p>
      )}
    </>
  );
}

/** This run against an earlier one. */
export function ChangesPage({ run, parameters: { base } }: Place): VNode {
  useTitle('Changes');
  return (
    <Loaded from={useLoading<ChangesReply>(apiUrl(run, 'changes', { base }))} run={run}>
      {({ others, diff, gate }) =>
        others.length === 0 && gate.outcome === 'passed' ? (
          <Empty title="No other run to compare with">
            <p>
              Providers change. Run the same test on another day with <code>searchproof run</code>, and this page shows
              who got better or worse, and on which queries.
            </p>
          </Empty>
        ) : (
          <div class="changes">
            <div class="row">
              <h1 class="grow">Changes</h1>
              <Choice
                label="Compared with"
                none={diff ? undefined : 'choose a run'}
                value={diff?.base}
                options={others.map(({ id, createdAt }) => [id, `${formatMoment(createdAt)} · ${id}`])}
                onChange={(id) => go(pageUrl(run, 'changes', { base: id }))}
              />
            </div>
            <section id="gate" class="part" aria-label="Gate">
              {gate.lines.map((line, at) => (
                <p key={line}>{at === 0 ? <strong>{line}</strong> : line}</p>
              ))}
            </section>
            {diff?.sections.map((section) => (
              <PartView key={section.id} {...plainPart(section)} />
            ))}
            {diff && diff.flipped > 0 && (
              <PartView id="flips" title="Queries that flipped" body={<Flips run={run} {...diff} />} />
            )}
          </div>
        )
      }
    </Loaded>
  );
}

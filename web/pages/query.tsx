import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { shorten } from '../../src/core/words.js';
import { answerFinder } from '../../src/engine/judging/contains.js';
import type { QueryReply } from '../../src/server/routes/queries.js';
import { apiUrl, go, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useKeys, useTitle } from '../hooks.js';
import { Choice, Step } from '../parts/controls.js';
import { Loaded } from '../parts/states.js';
import { Column } from '../query/column.js';
import { Criteria } from '../query/criteria.js';
import { ExchangeLinks } from '../query/exchanges.js';
import { Gradable } from '../query/marks.js';
import { Trajectories } from '../query/trajectory.js';
import { FoundPages } from '../review/found-pages.js';

function SideBySide({ run, parameters, reply }: Place & { reply: QueryReply }): VNode {
  const { query, passes, trials, exchanges } = reply;
  const { id: _, pass: __, ...filter } = parameters;
  const [previous, next] = [reply.previous, reply.next].map((id) => id && pageUrl(run, 'query', { ...filter, id }));
  const visit = (url: string | undefined) => () => url && go(url, { scroll: true });
  useKeys({ k: visit(previous), j: visit(next) });
  useTitle(shorten(query.query, 60));
  const holds = useMemo(() => answerFinder(query.answers ?? []), [query]);
  const shared = exchanges.filter(({ provider }) => provider === '');
  // The providers that the filter names come first, so that they are on the screen.
  const named = [filter.better, filter.worse, filter.provider];
  const ordered = trials.toSorted((a, b) => Number(named.includes(b.provider)) - Number(named.includes(a.provider)));

  return (
    <>
      <div class="row title">
        <a href={pageUrl(run, 'queries', filter)}>← Queries</a>
        <span class="quiet">{[query.id, query.type].filter(Boolean).join(' · ')}</span>
        <nav class="row end" aria-label="Other queries">
          <Step href={previous}>Previous</Step>
          <Step href={next}>Next</Step>
        </nav>
      </div>
      <h1 dir="auto" class={query.query.length > 200 ? 'long' : undefined}>
        {query.query}
      </h1>
      <Criteria query={query} card={trials.find(({ detail }) => detail.card)?.detail.card} />
      {passes.length > 1 && (
        <div class="row">
          <Choice
            label="Pass"
            value={String(reply.pass + 1)}
            options={passes.map(({ repeat, region }, index) => [
              String(index + 1),
              `Repeat ${repeat + 1}${region && `, ${region}`}`,
            ])}
            onChange={(pass) => go(pageUrl(run, 'query', { ...parameters, pass }))}
          />
        </div>
      )}
      <div class="columns" key={`${query.id} ${reply.pass}`}>
        {ordered.map((trial) => (
          <Column
            key={trial.provider}
            run={run}
            pass={reply.pass + 1}
            trial={trial}
            labels={reply.labels}
            holds={holds}
            exchanges={exchanges.filter(({ provider }) => provider === trial.provider)}
          />
        ))}
      </div>
      <Trajectories trials={ordered} holds={holds} hasAnswers={Boolean(query.answers?.length)} />
      <ExchangeLinks run={run} exchanges={shared} about=" for the query as a whole" />
      {reply.gradable.length > 0 && (
        <section class="part" aria-label="Grades by people" key={query.id}>
          <h2>Grades by people</h2>
          <Gradable run={run} items={reply.gradable} />
        </section>
      )}
      {reply.pooled && <FoundPages key={`pages ${query.id}`} run={run} current={query} only />}
    </>
  );
}

export function QueryPage(place: Place): VNode {
  return (
    <Loaded from={useLoading<QueryReply>(apiUrl(place.run, 'query', place.parameters))}>
      {(reply) => <SideBySide {...place} reply={reply} />}
    </Loaded>
  );
}

import type { VNode } from 'preact';
import type { Trial } from '../../src/core/trial.js';
import { count, dollars, duration } from '../../src/core/words.js';
import { describeMistakes, isFlawless } from '../../src/features/lists/score.js';
import { Provider } from '../../src/render/html/provider.js';
import type { QueryEvidence } from '../../src/server/explore/query.js';
import type { ExchangeSummary } from '../../src/store/explore.js';
import { asLabelled } from '../citations/labelled.js';
import { CitationSummary } from '../citations/summary.js';
import { causeLabel, Result } from '../parts/result.js';
import { Judgment } from './answer.js';
import { Compared } from './compared.js';
import { ExchangeLinks } from './exchanges.js';
import { Hits } from './hits.js';
import { Passage } from './passage.js';
import { Transcript } from './trajectory.js';

const WAITING: Partial<Record<Trial['state'], string>> = {
  pending: 'This trial is not done yet.',
  skipped: 'This trial was not needed: the run had been decided.',
  empty: 'The provider returned no results.',
};

/** More of an agent's results than this would push its trajectory off the screen. */
const LONG_LIST = 5;

interface ColumnProps {
  run: string;
  pass: number;
  trial: QueryEvidence['trials'][number];
  labels: QueryEvidence['labels'];
  exchanges: ExchangeSummary[];
  holds(text: string): boolean;
}

/** All that one provider did on one query. */
export function Column({ run, pass, trial, labels, exchanges, holds }: ColumnProps): VNode {
  const { provider, state, score, facts, detail, miss } = trial;
  const waited = facts.latenciesMs.reduce((total, ms) => total + ms, 0);
  const figures = [
    detail.hits.length > 0 && count(detail.hits.length, 'result'),
    facts.latenciesMs.length > 0 && duration(waited),
    facts.spend.searchUsd && dollars(facts.spend.searchUsd),
  ];
  return (
    <section class="column" aria-label={provider}>
      <header>
        <h2>
          <Provider name={provider} />
        </h2>
        <Result score={score} states={[state]} level={facts.level} compared={trial.compared} />
        <small class="figures-line">{figures.filter(Boolean).join(' · ')}</small>
      </header>
      <div>
        {detail.answer !== undefined && (
          <>
            <h3>Answer</h3>
            <Passage text={detail.answer || 'None was given.'} length={500} />
          </>
        )}
        <Judgment trial={trial} labels={labels} />
        {facts.listMistakes && !isFlawless(facts.listMistakes) && !facts.failure && (
          <p class="note">{describeMistakes(facts.listMistakes)}</p>
        )}
        <Compared trial={trial} labels={labels} />
        {facts.failure && (
          <p class="notice bad">
            <strong>{causeLabel(facts.failure.kind)}:</strong> {facts.failure.message}
          </p>
        )}
        {miss && !facts.failure && state !== 'empty' && (
          <p class="note">
            <strong>{causeLabel(miss.cause)}.</strong> {miss.evidence}
          </p>
        )}
        {detail.citations && (
          <CitationSummary run={run} trial={trial} check={asLabelled(detail.citations, labels)} pass={pass} />
        )}
        {!facts.ungraded && detail.agent?.fault && <p class="notice">{detail.agent.fault}</p>}
        {facts.ungraded && <p class="notice">{facts.ungraded}</p>}
        {!detail.citations && WAITING[state] && <p class="note">{WAITING[state]}</p>}
      </div>
      <div>
        {detail.agent && <Transcript detail={detail} holds={holds} />}
        <ExchangeLinks run={run} exchanges={exchanges} />
      </div>
      <div>
        {detail.agent && detail.hits.length > LONG_LIST ? (
          <details>
            <summary>All {count(detail.hits.length, 'result')}</summary>
            <Hits trial={trial} holds={holds} />
          </details>
        ) : (
          <>
            {detail.hits.length > 0 && <h3>Results</h3>}
            <Hits trial={trial} holds={holds} />
          </>
        )}
      </div>
    </section>
  );
}

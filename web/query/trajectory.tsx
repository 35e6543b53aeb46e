import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Trial, type TrialDetail, taskUsd } from '../../src/core/trial.js';
import { count, dollars, duration, grouped } from '../../src/core/words.js';
import type { ModelStep } from '../../src/features/agent/facts.js';
import { Choice } from '../parts/controls.js';
import { Outside } from '../parts/outside.js';
import { Passage } from './passage.js';
import { type Call, type Turn, turnsOf } from './turns.js';

type Holds = (text: string) => boolean;

const figures = (...parts: (string | false)[]): string => parts.filter(Boolean).join(' · ');
const cost = (usd: number | null | undefined): string | false =>
  usd !== undefined && (usd === null ? 'cost unknown' : dollars(usd));

function Said({ step }: { step: ModelStep }): VNode {
  const { input_tokens: read, output_tokens: written } = step;
  const tokens =
    read === null || written === null ? 'tokens unknown' : `${grouped(read)} tokens in, ${grouped(written)} out`;
  return (
    <div>
      <strong>Model</strong> <small>{figures(tokens, cost(step.usd), duration(step.latency_ms))}</small>{' '}
      {step.shortened && <span class="tag middling">results were dropped to fit the context</span>}
      {step.text && <Passage text={step.text} />}
    </div>
  );
}

function Called({ call, holds }: { call: Call; holds: Holds }): VNode {
  const { kind, objective, hits, failure, firstAnswerRank } = call;
  const [open, setOpen] = useState(firstAnswerRank !== undefined);
  return (
    <div class="tool-call">
      <strong>{kind}</strong> <small>{figures(cost(call.usd), duration(call.latency_ms))}</small>
      <Passage text={objective} />
      {failure && <p class="notice bad">{failure}</p>}
      {!failure && hits.length === 0 && <p class="note">Nothing was found.</p>}
      {hits.length > 0 && (
        <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>{count(hits.length, 'result')}</summary>
          <ol class="hits">
            {open &&
              hits.map(({ url, title, text }, at) => (
                <li key={at}>
                  <Outside url={url}>{title || url || 'No title'}</Outside>{' '}
                  {at + 1 === firstAnswerRank && <span class="tag good">✓ the answer first appeared here</span>}
                  <Passage text={text} holds={holds} length={160} />
                </li>
              ))}
          </ol>
        </details>
      )}
    </div>
  );
}

function OneTurn({ turn: { model, calls }, holds }: { turn: Turn; holds: Holds }): VNode {
  return (
    <>
      {model && <Said step={model} />}
      {calls.map((call, index) => (
        <Called key={index} call={call} holds={holds} />
      ))}
    </>
  );
}

/** The same turns inside one provider's column, with what the model asked for word for word. */
export function Transcript({ detail, holds }: { detail: TrialDetail; holds: Holds }): VNode {
  const turns = turnsOf(detail, holds);
  const searches = turns.flatMap(({ calls }) => calls).filter(({ kind }) => kind === 'search').length;
  const [open, setOpen] = useState(false);
  return (
    <details open={open}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button. */}
      <summary
        onClick={(event) => {
          event.preventDefault();
          setOpen(!open);
        }}
      >
        Transcript: {count(searches, 'search', 'searches')}, {duration(detail.agent?.taskMs ?? null)}
      </summary>
      <ol class="hits">
        {open &&
          turns.map((turn, at) => (
            <li key={at}>
              <OneTurn turn={turn} holds={holds} />
              {turn.model?.calls.map((input, index) => (
                <small key={index} class="url">
                  Asks for {JSON.stringify(input)}
                </small>
              ))}
            </li>
          ))}
      </ol>
    </details>
  );
}

function summaryOf(trial: Trial, turns: Turn[], hasAnswers: boolean): string {
  const { tokens = null, taskMs = null } = trial.detail.agent ?? {};
  const first = turns.findIndex(({ calls }) => calls.some(({ firstAnswerRank }) => firstAnswerRank)) + 1;
  const where = first > 0 ? `answer first in turn ${first}` : hasAnswers && 'no result held the answer';
  return figures(
    count(turns.length, 'turn'),
    tokens !== null && count(tokens, 'token'),
    cost(taskUsd(trial)),
    duration(taskMs),
    where,
  );
}

interface TrajectoriesProps {
  trials: Trial[];
  holds: Holds;
  /** The query has literal answers, so their place can be marked. */
  hasAnswers: boolean;
}

/** What the agent did behind two providers, turn beside turn. */
export function Trajectories({ trials, holds, hasAnswers }: TrajectoriesProps): VNode | null {
  const acted = trials.filter(({ detail }) => detail.agent);
  const [chosen, setChosen] = useState<(string | undefined)[]>([]);
  const sides = acted.slice(0, 2).map((usual, side) => {
    const trial = acted.find(({ provider }) => provider === chosen[side]) ?? usual;
    return { trial, turns: turnsOf(trial.detail, holds) };
  });
  if (sides.length === 0) return null;
  const longest = Math.max(...sides.map(({ turns }) => turns.length));
  return (
    <section class="trajectory" aria-label="Trajectory">
      <div class="row">
        <h2>Trajectory</h2>
        {acted.length > 2 &&
          sides.map(({ trial }, side) => (
            <Choice
              key={side}
              label={side === 0 ? 'Left' : 'Right'}
              value={trial.provider}
              options={acted.map(({ provider }) => provider)}
              onChange={(name) => setChosen(sides.map((other, at) => (at === side ? name : other.trial.provider)))}
            />
          ))}
      </div>
      <table>
        <thead>
          <tr>
            <th scope="col">Turn</th>
            {sides.map(({ trial, turns }, side) => (
              <th key={side} scope="col">
                {trial.provider} <small class="url">{summaryOf(trial, turns, hasAnswers)}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: longest }, (_, at) => (
            <tr key={at}>
              <th scope="row">{at + 1}</th>
              {sides.map(({ trial, turns: { [at]: turn } }, side) => (
                <td key={`${side} ${trial.provider} ${trial.queryId} ${trial.repeat} ${trial.region}`}>
                  {turn && <OneTurn turn={turn} holds={holds} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

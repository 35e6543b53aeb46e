import type { VNode } from 'preact';
import type { Trial } from '../../src/core/trial.js';
import { count, duration } from '../../src/core/words.js';
import type { AgentRecord, AgentStep } from '../../src/features/agent/facts.js';
import { Outside } from '../parts/outside.js';
import { spaced } from '../parts/result.js';
import { Passage } from './passage.js';

const plain = (label: string | null): string => (label === null ? 'no grade' : spaced(label.toLowerCase()));

/** What the judge, or each of a panel, made of the answer, and any person who overruled it. */
export function Judgment({
  trial: { facts, detail },
  labels,
}: {
  trial: Trial;
  labels: Record<string, string>;
}): VNode | null {
  const judged = facts.judged?.find(({ kind }) => kind === 'answer' || kind === 'level');
  if (!judged) return null;
  const human = labels[judged.subject];
  return (
    <>
      {human && (
        <p class="reasoning">
          <strong>People: {plain(human)}.</strong> This is the grade that counts.
        </p>
      )}
      {judged.label !== null && (
        <p class="reasoning">
          <strong>Judge: {plain(judged.label)}.</strong> {detail.levelReason ?? detail.answerReason}
          {judged.votes && ` The panel voted: ${judged.votes.map(plain).join(', ')}.`}
        </p>
      )}
      {detail.checks && detail.checks.length > 0 && (
        <details>
          <summary>The card's questions, as the judge answered them</summary>
          <ul class="checks">
            {detail.checks.map(({ question, met }, index) => (
              <li key={index}>
                <span class="tag">{met ? 'yes' : 'no'}</span> {question}
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function AgentTurn({ step }: { step: AgentStep }): VNode {
  if (step.kind === 'model') {
    return (
      <li>
        <strong>Model</strong> <small>{duration(step.latency_ms)}</small>
        {step.text && <Passage text={step.text} />}
        {step.calls.map((input, index) => (
          <small key={index} class="url">
            Asks for {JSON.stringify(input)}
          </small>
        ))}
      </li>
    );
  }
  return (
    <li>
      <strong>Search</strong> <small>{duration(step.latency_ms)}</small>
      <Passage text={step.objective} />
      {step.failure && <p class="notice bad">{step.failure}</p>}
      {step.urls.map((url, index) => (
        <small key={index} class="url source">
          <Outside url={url} />
        </small>
      ))}
    </li>
  );
}

export function Transcript({ agent: { transcript, taskMs, fault } }: { agent: AgentRecord }): VNode {
  const searches = transcript.filter(({ kind }) => kind === 'search').length;
  return (
    <details>
      <summary>
        Transcript: {count(searches, 'search', 'searches')}, {duration(taskMs)}
      </summary>
      <ol class="hits">
        {transcript.map((step, index) => (
          <AgentTurn key={index} step={step} />
        ))}
      </ol>
      {fault && <p class="notice bad">{fault}</p>}
    </details>
  );
}

import type { Hit } from '../../src/core/hit.js';
import type { TrialDetail } from '../../src/core/trial.js';
import type { ModelStep, ToolStep } from '../../src/features/agent/facts.js';

export interface Call extends ToolStep {
  /** Undefined in a run that was scored before calls had their own cost. */
  usd?: number | null;
  hits: Hit[];
  /** From 1. Only the first call whose results held the answer has it. */
  firstAnswerRank?: number;
}

/** A reply of the model with the calls that it asked for. Of the user's own agent we see only calls, so each is a turn. */
export interface Turn {
  model?: ModelStep;
  calls: Call[];
}

export function turnsOf({ agent, toolCalls, hits }: TrialDetail, holds: (text: string) => boolean): Turn[] {
  const turns: Turn[] = [];
  let [made, found] = [0, false];
  for (const step of agent?.transcript ?? []) {
    if (!('objective' in step)) {
      turns.push({ model: step, calls: [] });
      continue;
    }
    const scored = toolCalls?.[made++];
    const own =
      scored?.hits.flatMap((at) => hits[at] ?? []) ??
      step.urls.flatMap((url) => hits.find((hit) => hit.url === url) ?? []);
    const rank = scored
      ? scored.answerRank
      : own.findIndex(({ title, text }) => holds(text) || holds(title)) + 1 || undefined;
    const call = { ...step, usd: scored?.usd, hits: own, firstAnswerRank: found ? undefined : rank };
    found ||= rank !== undefined;
    const last = turns.at(-1);
    if (last?.model) last.calls.push(call);
    else turns.push({ calls: [call] });
  }
  return turns;
}

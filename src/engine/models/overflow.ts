import { sum } from '../../stats/describe.js';
import { clip } from '../judging/fence.js';

export const OVERFLOW_RULE =
  "The oldest results are then dropped until half of the results' text is gone, and the model is asked again. The latest turn's results are cut instead of dropped.";

const DROPPED = 'These results were dropped, since the conversation had outgrown your context.';
const CUT = '\n[The rest was cut, since the conversation had outgrown your context.]';
const SHORTEST = 200;

/** The tools' outputs, turn by turn, after one use of the rule. Undefined if nothing is left to take out. */
export function shortened(outputs: string[][]): string[][] | undefined {
  const lengthOf = (turns: string[][]): number => sum(turns.flat().map(({ length }) => length));
  const [earlier, latest = []] = [outputs.slice(0, -1), outputs.at(-1)];
  let excess = lengthOf(outputs) / 2;
  const kept = earlier.map((turn) =>
    turn.map((output) => {
      if (excess <= 0 || output.length <= DROPPED.length) return output;
      excess -= output.length;
      return DROPPED;
    }),
  );
  if (lengthOf(kept) < lengthOf(earlier)) return [...kept, latest];
  const halved = latest.map((output) =>
    output.length > SHORTEST ? clip(output, Math.floor(output.length / 2)) + CUT : output,
  );
  return lengthOf([halved]) < lengthOf([latest]) ? [...earlier, halved] : undefined;
}

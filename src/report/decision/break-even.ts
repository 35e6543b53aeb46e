import { levelOf } from '../../stats/gap.js';
import type { Candidate } from './contest.js';
import { entrantOf, shortfalls } from './pick.js';
import type { Ruling } from './rule.js';

/** If a wrong answer costs more (`above`) or less (`below`) than this, `pick` loses least. */
export interface BreakEven {
  wrong_answer_usd: number;
  side: 'above' | 'below';
  pick: string;
}

interface Line {
  name: string;
  usd: number;
  /** The share of tasks that it fails beyond those that the best one does. */
  behind: number;
}

const crossing = (cheaper: Line, better: Line): number => (better.usd - cheaper.usd) / (cheaper.behind - better.behind);

export function costPerTask({ costs, units }: Candidate): number | null {
  const mean = costs && levelOf(costs, units);
  return mean?.n ? mean.value : null;
}

/** Those that lose least at some value of a wrong answer, cheapest first. */
function envelopeOf(lines: Line[]): Line[] {
  const envelope: Line[] = [];
  let line = lines.toSorted((a, b) => a.usd - b.usd || a.behind - b.behind)[0];
  while (line) {
    const from = line;
    envelope.push(from);
    line = lines
      .filter(({ behind }) => behind < from.behind - 1e-9)
      .sort((a, b) => crossing(from, a) - crossing(from, b) || a.behind - b.behind)[0];
  }
  return envelope;
}

/** The values of a wrong answer at which the pick would change, and to whom. None if its price is unknown. */
export function breakEvens({ picked, entrants, corrected }: Ruling): BreakEven[] {
  if (!picked) return [];
  const plain = entrants.map((it) => entrantOf(it, undefined, corrected ? it.corrected?.scores : it.scores));
  const lines = [...shortfalls(plain)].flatMap(([entrant, behind]) => {
    const usd = costPerTask(entrant);
    return usd === null ? [] : { name: entrant.name, usd, behind };
  });
  const own = lines.find(({ name }) => name === picked.pick.name);
  if (!own) return [];
  const envelope = envelopeOf([own, ...lines]);
  const cheaper = envelope.findLast(({ behind }) => behind > own.behind + 1e-9);
  const better = envelope.find(({ behind }) => behind < own.behind - 1e-9);
  // The margin can pick one that loses least at no value. Its neighbours then meet each other.
  const between = envelope.some(({ behind }) => Math.abs(behind - own.behind) <= 1e-9) ? own : undefined;
  const [low, high] = [between ?? cheaper, between ?? better];
  const found: BreakEven[] = [];
  if (cheaper && high) found.push({ wrong_answer_usd: crossing(cheaper, high), side: 'below', pick: cheaper.name });
  if (better) found.push({ wrong_answer_usd: low ? crossing(low, better) : 0, side: 'above', pick: better.name });
  return found;
}

import { pairOf } from '../../core/collections.js';
import type { Verdict } from '../../report/decision/types.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { ranked } from '../standing.js';

/** Whom a memo is about. */
export interface Cast {
  /** That of the band which the memo leads with. */
  verdict: Verdict | undefined;
  otherVerdicts: Verdict[];
  pick: ProviderReport | undefined;
  /** The one that keeps the verdict open, or else the best of the others. */
  rival: ProviderReport | undefined;
  /** Every provider, those first that the signer most needs to see. */
  providers: ProviderReport[];
}

/** The memo leads with a band that has a pick: that of today's provider, or else the largest. */
export function castOf(report: Report): Cast {
  const all = ranked(report);
  const named = (name: string | null | undefined): ProviderReport | undefined => all.find((it) => it.name === name);
  const inBand = (band: string | undefined): ProviderReport[] => all.filter((it) => it.band === band);
  const [verdict, ...otherVerdicts] = report.verdicts.toSorted(
    (a, b) =>
      Number(b.pick !== null) - Number(a.pick !== null) ||
      Number(b.change !== null) - Number(a.change !== null) ||
      inBand(b.band).length - inBand(a.band).length,
  );
  const pick = named(verdict?.pick);
  // After a race, only the finalists were set against the pick.
  const met = inBand(pick?.band).filter(
    (it) => it !== pick && !it.baseline && pairOf(report.pairs, it.name, pick?.name),
  );
  const stillIn = met.find(({ name }) => !verdict?.left_out.some(({ provider }) => provider === name));
  const rival = named(verdict?.rival) ?? stillIn ?? met[0];
  const order = [
    pick,
    rival,
    named(report.decision.current),
    inBand(verdict?.band)[0],
    ...otherVerdicts.map((other) => named(other.pick)),
    ...inBand(verdict?.band),
    ...all,
  ];
  return { verdict, otherVerdicts, pick, rival, providers: [...new Set(order.flatMap((it) => it ?? []))] };
}

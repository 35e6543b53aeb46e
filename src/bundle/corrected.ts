import { memo } from '../core/collections.js';
import { type Correction, correctionsSince, type ReportTraits } from '../core/corrections.js';
import type { Exchange } from '../core/exchange.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import { keyOf, type Trial } from '../core/trial.js';
import { jsonOf } from '../http/classify.js';
import { latestOf } from './contents.js';
import { type Difference, describeDifference } from './differences.js';
import type { Findings } from './findings.js';
import type { Head, Manifest } from './shapes.js';

const COSTS = /(answerUsd|\.usd|tokens)$/;

const changeOf = (difference: Difference): string => describeDifference(difference, 'the rule now gives');

/** Tells the differences that a corrected rule explains from tampering, and keeps them to be shown. */
export class Corrected {
  /** Those that came after the report was written. */
  readonly sinceReport: Correction[];
  /** Those that came after the trials were scored. An old run can be exported by a later version. */
  readonly sinceScoring: Correction[];
  /** By trial. */
  readonly #repriced = new Map<string, Correction>();
  readonly #changes = new Map<Correction, string[]>();

  constructor(
    manifest: Manifest,
    private readonly head: Head,
    report: JsonObject,
  ) {
    const known = Math.max(manifest.corrections ?? 0, ...head.scorings.map(({ corrections = 0 }) => corrections));
    this.sinceReport = correctionsSince(known).filter(({ field }) => field === undefined || !(field in report));
    this.sinceScoring = correctionsSince(latestOf(head).corrections);
  }

  inReport(difference: Difference, today: ReportTraits): boolean {
    const correction = this.sinceReport.find(
      ({ report, inReports }) => report?.test(difference.path) && (inReports?.(today) ?? true),
    );
    return this.#note(correction, changeOf(difference));
  }

  inScoring(difference: Difference): boolean {
    const correction = this.sinceScoring.find(({ scoring }) => scoring?.test(difference.path));
    return this.#note(correction, changeOf(difference));
  }

  /** With no `difference`: whether a correction explains that the trial's call to a model is not the one made today. */
  inTrial(trial: Trial, query: Query, difference?: Difference, today?: Trial): boolean {
    const repriced = difference && COSTS.test(difference.path) ? this.#repriced.get(keyOf(trial)) : undefined;
    const correction =
      repriced ??
      this.sinceScoring.find(
        ({ trials }) =>
          (difference ? trials?.paths.test(difference.path) : trials?.asksAnew) &&
          trials?.when(trial, { query, scoring: latestOf(this.head), today }),
      );
    const change = difference
      ? changeOf(difference)
      : 'A model would now be asked something else, so all but the hits is taken as stated.';
    return this.#note(correction, `Query "${trial.queryId}", ${trial.provider}: ${change}`);
  }

  /** Exchanges never change, so a call has the cost of the version that made the run's first scoring. */
  inModelCost(difference: Difference, exchange: Exchange): boolean {
    const reply = exchange.attempt.reply && jsonOf(exchange.attempt.reply);
    const since = correctionsSince(this.head.scorings[0]?.corrections);
    const correction = since.find(({ modelCosts }) => isObject(reply) && modelCosts?.(reply));
    if (correction) this.#repriced.set(keyOf(exchange), correction);
    return this.#note(correction, changeOf(difference));
  }

  get found(): Findings['corrected'] {
    return [...this.#changes].map(([{ now }, changes]) => ({ now, changes }));
  }

  #note(correction: Correction | undefined, change: string): boolean {
    if (correction) memo(this.#changes, correction, () => []).push(change);
    return correction !== undefined;
  }
}

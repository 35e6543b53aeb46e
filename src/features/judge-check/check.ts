import type { Config } from '../../config/config.js';
import { modelEntry } from '../../config/models.js';
import { allDone, sumKnown } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Controls } from '../../engine/controls.js';
import { holdOf, isApproved } from '../../engine/controls.js';
import { judgingCapacity } from '../../engine/judging/judge.js';
import { judgeModels } from '../../engine/models/models.js';
import { loadPrompt } from '../../engine/models/prompts.js';
import { totalCalls } from '../../engine/plan.js';
import type { Session } from '../../engine/session.js';
import { withToolSession } from '../../engine/tool-session.js';
import { withStore } from '../../store/store.js';
import { JUDGING, type Judging } from './judging.js';
import { type LabelledRow, type ReadOptions, readLabelled } from './labelled.js';
import type { Scale } from './scales.js';
import { type JudgeCheck, type Ruling, scoreJudge } from './score.js';

export interface CheckOptions extends ReadOptions, Controls {
  /** `rules`, or a model as `vendor:model`. By default, the judge of the settings. */
  judge?: string;
}

function withJudge(config: Config, judge: string | undefined): Config {
  if (judge === undefined) return config;
  const entry = modelEntry.safeParse(judge).data;
  if (!entry && judge !== 'rules')
    throw new InputError(`--judge ${judge}: give "rules" or vendor:model, such as openai:gpt-5.6-terra.`);
  const missing = config.missing.filter(({ path }) => path[0] !== 'models');
  return { ...config, missing, settings: { ...config.settings, models: { judge: entry ? [entry] : [] } } };
}

function byRules(config: Config, file: string, { kind }: Scale, rows: LabelledRow[]): Ruling[] {
  const fix = 'Set models.judge in searchproof.yaml, or add --judge vendor:model.';
  const rule = JUDGING[kind].byRules;
  if (!rule) throw new InputError({ file, message: `The rules cannot judge a ${kind}.`, fix });
  const rulings = rows.map(
    (row) => rule(row, config) ?? { label: null, reason: 'The rules judge needs literal "answers".' },
  );
  if (rulings.some(({ label }) => label !== null)) return rulings;
  throw new InputError({ file, message: 'No row has literal "answers", which the rules judge needs.', fix });
}

/** Judges the rows side by side. Those that cannot be judged now get no ruling. */
async function ruleAll(
  session: Session,
  judging: Judging,
  rows: LabelledRow[],
  controls: Controls,
): Promise<(Ruling | undefined)[]> {
  const rulings: (Ruling | undefined)[] = [];
  const tally = { name: 'judge', done: 0, errors: 0, total: rows.length };
  const left = rows.entries();
  let held = false;
  const work = async (): Promise<void> => {
    for (const [index, row] of left) {
      if (held) return;
      try {
        const { label, reason } = await judging.byModel(session, row);
        rulings[index] = { label, reason };
        tally.done++;
        if (label === null) tally.errors++;
        controls.onProgress?.({
          providers: [tally],
          get spentUsd() {
            return session.ledger.spentUsd;
          },
        });
      } catch (error) {
        const first = !held;
        held = true;
        const { reason, message } = holdOf(error);
        if (first) controls.onWarning?.({ code: reason, message });
      }
    }
  };
  await allDone(Array.from({ length: judgingCapacity(session) }, work));
  return rulings;
}

/** Scores a judge against the human labels in a file. Null if the plan was not approved. */
export async function checkJudge(given: Config, file: string, options: CheckOptions = {}): Promise<JudgeCheck | null> {
  const { scale, rows } = await readLabelled(file, options);
  const result = (judge: string, rulings: (Ruling | undefined)[], cost_usd: number | null = 0): JudgeCheck => ({
    judge,
    ...scoreJudge(scale, rows, rulings),
    cost_usd,
  });
  if (options.recorded !== undefined)
    return result(
      options.recorded,
      rows.map(({ recorded }) => ({ label: recorded, reason: recorded === null ? 'No label is recorded.' : '' })),
    );

  const config = withJudge(given, options.judge);
  const models = judgeModels(config);
  if (models.length === 0) return result('rules', byRules(config, file, scale, rows));

  const judging = JUDGING[scale.kind];
  const prompt = await loadPrompt(config, judging.prompt);
  const totals = totalCalls(
    rows.flatMap((row) => judging.estimate(config, row)),
    config.settings.budget_usd,
  );
  const queries = new Set(rows.map(({ query }) => query.query)).size;
  const plan = { continues: null, protocol: 'judge check', queries, trials: rows.length, ...totals, warnings: [] };
  if (!(await isApproved(plan, options))) return null;
  return withStore(config.store, { create: true }, (store) =>
    withToolSession(store, { config, queries: [], providers: [], live: true }, options, async (session) => {
      const rulings = await ruleAll(session, judging, rows, options);
      const spent = sumKnown((await store.exchanges.totals(session.runId)).map(({ usd }) => usd));
      return result(
        `${models.map(({ name }) => name).join(', ')} with ${prompt.name} ${prompt.version}`,
        rulings,
        spent,
      );
    }),
  );
}

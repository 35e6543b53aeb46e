import { answeredBy } from '../../config/config.js';
import { InputError } from '../../core/errors.js';
import type { Query } from '../../core/query.js';
import type { Outcome } from '../../core/trial.js';
import { checkCanaries } from '../../engine/judging/canaries.js';
import { fence } from '../../engine/judging/fence.js';
import { describeJudging, estimateJudging, judgingCapacity } from '../../engine/judging/judge.js';
import { judgeModels, typicalHitTokens } from '../../engine/models/models.js';
import type { Session, Setup } from '../../engine/session.js';
import type { Stage, Step } from '../../engine/stage.js';
import { judgeInOrder } from './judge.js';
import { comparePool } from './pool.js';
import { PREFERENCE } from './preference.js';
import { pairsAmong } from './ring.js';
import { comparing } from './settings.js';

const PROMPT_TOKENS = 300;

const isOn = (setup: Setup): boolean => comparing(setup) !== 'off';
const isHeadline = (setup: Setup): boolean => comparing(setup) === 'headline';

function outputTokens({ config }: Setup): number {
  const typical = { nobody: config.settings.results * typicalHitTokens(config), model: 200, provider: 7500 };
  return typical[answeredBy(config) ?? 'nobody'];
}

/** Each canary is shown second, against its opposite, so a judge that always names one place fails. */
function checkJudge(session: Session): Promise<void> {
  const saying = (text: string) => ({ fenced: (tag: string) => fence(tag, text) });
  const judgeOne = (query: Query, text: string) => {
    const isRight = query.answers?.some((gold) => text.includes(gold));
    const rival = isRight ? 'It is Melbourne.' : `It is ${query.answers?.[0]}.`;
    return judgeInOrder(session, query, saying(rival), saying(text));
  };
  return checkCanaries(session, 'a compared answer', judgeOne, 'B');
}

/** Has the judge compare the providers' outputs, two at a time. */
export const compareOutputs: Stage = {
  headline: (setup) => (isHeadline(setup) ? PREFERENCE : undefined),
  async describe(setup) {
    const { config, providers } = setup;
    if (!isOn(setup)) return {};
    if (judgeModels(config).length === 0) {
      const fix = 'Add "models: { judge: openai:gpt-5.6-terra }", or another vendor:model, and set its key.';
      throw new InputError(config.locate(['compare'], 'Comparing needs a model that judges, and none is set.', fix));
    }
    const message = 'One provider has nothing to be compared with. Add another with "searchproof run --continue RUN".';
    const warnings = providers.length < 2 ? [{ code: 'nothing_to_compare', message }] : [];
    return { ...(await describeJudging(config, 'compare')), warnings };
  },
  estimate(setup, _, { query }) {
    const { length } = setup.providers;
    if (!isOn(setup) || length < 2) return [];
    const inputTokens = PROMPT_TOKENS + query.length / 4 + 2 * outputTokens(setup);
    return estimateJudging(setup.config, { calls: (2 * pairsAmong(length)) / length, inputTokens });
  },
  capacity: (setup) => (isOn(setup) ? judgingCapacity(setup) : 0),
  before: async (session) => (isOn(session) ? checkJudge(session) : undefined),
  // A trial's estimate is half of its two comparisons, and a new one needs both whole.
  pool: { wanted: isOn, reopens: 1, run: comparePool },
};

/** A step that judges by a row's criteria. Where no row has any and the comparison decides, it asks and costs nothing. */
export function byCriteria<Args extends unknown[]>(step: Step<Args, Outcome>): Step<Args, Outcome> {
  const { pool } = step;
  return {
    run: async (trial, ...args) =>
      isHeadline(trial.session) ? { value: { ungraded: 'It is not compared yet.' } } : step.run(trial, ...args),
    describe: async (setup) => (!isHeadline(setup) && step.describe?.(setup)) || {},
    estimate: (setup, ...rest) => (!isHeadline(setup) && step.estimate?.(setup, ...rest)) || [],
    capacity: step.capacity,
    judgesHits: step.judgesHits,
    before: async (session) => (isHeadline(session) ? undefined : step.before?.(session)),
    pool: pool && { ...pool, wanted: (setup, query) => !isHeadline(setup) && pool.wanted(setup, query) },
  };
}

import type { Config } from '../../config/config.js';
import { configOfRow } from '../../config/row-config.js';
import { sumKnown } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { paidUsd } from '../../core/exchange.js';
import { isObject } from '../../core/json.js';
import type { Warning } from '../../core/run.js';
import { keyOf } from '../../core/trial.js';
import { cardOf } from '../../engine/judging/criteria.js';
import { answerModel, estimateModel } from '../../engine/models/models.js';
import type { Setup } from '../../engine/session.js';
import type { Estimate, Stage, Step } from '../../engine/stage.js';
import { jsonOf } from '../../http/classify.js';
import { searchFeeOf, TOKENS_PER_SEARCH } from '../../models/price.js';
import { searchToolOf } from '../../models/search-tool.js';
import { SEARCH_TERMS } from '../../providers/search-terms.js';
import { sum } from '../../stats/describe.js';
import { answerFindings, faultOf, sourcesMatter } from '../answers/index.js';
import { readAnswer } from './reading.js';
import { modelOf, searchingTurns } from './turns.js';

const TYPICAL_SEARCHES = 4;

function warningsOn({ config, providers, queries }: Setup): Warning[] {
  const makers = providers.flatMap(
    (row) => (row.api.builtIn && row.live && searchToolOf(answerModel(configOfRow(config, row)))?.maker) || [],
  );
  const bare = queries.some((query) => !query.unanswerable && !query.answers?.length && !cardOf(query));
  const message =
    'built-in shows no texts. Where criteria state no fact, its answers can be checked only against what the other providers found, which may underrate it.';
  return [
    ...[...new Set(makers)].map((maker) => ({ code: 'terms', message: SEARCH_TERMS[maker] })),
    ...(bare ? [{ code: 'built_in_unbacked', message }] : []),
  ];
}

/** The `built-in` row's whole task, under this prompt and cap. It gives why the trial cannot be graded, if it cannot. */
export const searchByItself = (prompt: string, mostOf: (config: Config) => number): Step<[], string | undefined> => ({
  async run(trial) {
    const { session, provider, query } = trial;
    const model = await modelOf(trial);
    const replies = await searchingTurns(trial, model, prompt, mostOf(trial.config));
    const turns = replies.filter((reply) => reply.ok);
    const searches = sum(turns.map((turn) => turn.searches));
    // A call's cost holds the list fee. The fee is shown as the cost of searching, at the user's price if there is one.
    const tokensUsd = sumKnown([...turns.map(({ cost }) => paidUsd(cost)), -searches * searchFeeOf(model)]);
    const searchUsd = searches * (provider.record.price ? provider.record.price.usdPer1k / 1000 : searchFeeOf(model));
    const spend = { searchUsd, searchListUsd: searchUsd, answerUsd: tokensUsd };
    const last = replies.at(-1);
    const unfinished = last?.ok && last.ending.kind === 'paused';
    const fault = last && !unfinished ? faultOf(model, last) : undefined;
    if (fault) return { value: fault, spend, facts: { idsOnly: true } };

    const bodies = turns.map(({ reply }) => jsonOf(reply)).filter(isObject);
    const read = readAnswer(last?.ok ? last.wire : model.wire, bodies, sourcesMatter(session.config, query));
    const measures = {
      search_calls: searches,
      task_seconds: sum(turns.map(({ latencyMs }) => latencyMs)) / 1000,
      model_tokens:
        sumKnown(turns.flatMap(({ cost }) => [cost.inputTokens ?? null, cost.outputTokens ?? null])) ?? undefined,
    };
    const spent = { value: undefined, spend, measures };
    if ('failed' in read)
      return { ...spent, facts: { idsOnly: true, failure: { kind: 'unavailable', message: read.failed } } };
    // As for any agent, one that is still searching at the end has failed at the task.
    const { facts, detail } = answerFindings(unfinished ? '' : read.answer, read.hits);
    return { ...spent, facts: { ...facts, idsOnly: true }, detail: { ...detail, hits: read.hits } };
  },
  async describe(setup) {
    const row = setup.providers.find(({ api }) => api.builtIn);
    if (row?.live && setup.config.settings.agent !== undefined)
      throw new InputError(
        `"${row.name}" searches with the answering model, so it cannot stand behind your own agent. Take one of them out.`,
      );
    return { warnings: row ? warningsOn(setup) : [] };
  },
  estimate(setup, row) {
    const { name, api, live, record } = row;
    if (!api.builtIn || !live) return [];
    const config = configOfRow(setup.config, row);
    const most = mostOf(config);
    const calls = Math.min(TYPICAL_SEARCHES, most);
    const each = (record.price?.usdPer1k ?? 0) / 1000;
    const tokens = (searches: number) =>
      estimateModel(answerModel(config), 'answer', {
        calls: 1,
        inputTokens: 400 + searches * TOKENS_PER_SEARCH,
        outputTokens: 400,
      });
    const range = (top: Estimate['most']): Estimate['most'] => (most > calls ? top : undefined);
    const fees = { calls, usd: calls * each, worstUsd: calls * each, most: range({ calls: most, usd: most * each }) };
    return [
      { target: name, purpose: 'search', ...fees, mayCharge: api.mayCharge, priceFix: '' },
      { ...tokens(calls), most: range({ calls: 1, usd: tokens(most).usd }) },
    ];
  },
});

/** A stage that needs a provider's results, which `built-in` does not show. It plans and pools the other rows only. */
export function exceptBuiltIn<S extends Stage>(stage: S): S {
  const { describe, estimate, pool } = stage;
  const others = (setup: Setup): Setup => ({ ...setup, providers: setup.providers.filter(({ api }) => !api.builtIn) });
  const narrowed: Stage = {
    describe: describe && ((setup) => describe(others(setup))),
    estimate: estimate && ((setup, provider, query) => (provider.api.builtIn ? [] : estimate(setup, provider, query))),
    pool: pool && {
      ...pool,
      async run(session, query, trials) {
        const names = others(session).providers.map(({ name }) => name);
        const showing = trials.filter(({ provider }) => names.includes(provider));
        const done = await pool.run(session, query, showing);
        return trials.map((trial) => done.find((it) => keyOf(it) === keyOf(trial)) ?? trial);
      },
    },
  };
  return { ...stage, ...narrowed };
}

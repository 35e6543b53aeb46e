import type { Config } from '../config/config.js';
import { type Exchange, paidUsd } from '../core/exchange.js';
import { digest, isObject, mapStrings, parseJson } from '../core/json.js';
import { keyOf } from '../core/trial.js';
import { count } from '../core/words.js';
import { LABEL_FIELDS } from '../engine/judging/judge.js';
import { objectsIn, spellingOf } from '../engine/judging/reply.js';
import { answerModel, hasAnswerModel, judgeModels } from '../engine/models/models.js';
import type { Model } from '../models/model.js';
import { readModelReply } from '../models/reading.js';
import type { Corrected } from './corrected.js';
import { isClose } from './differences.js';
import type { Findings } from './findings.js';
import type { Bundle } from './read.js';

/** A judge's request has two texts: its instructions and the material. */
const MOST_TEXTS = 6;
const SHORTEST_TEXT = 20;

/** The strings of a body in any vendor's format, and its parts named `text` as one. */
function textsIn(body: string): string[] {
  const [all, parts]: [string[], string[]] = [[], []];
  mapStrings(parseJson(body), (text, path) => all.push(text) && path.at(-1) === 'text' && parts.push(text));
  return parts.length > 1 ? [...all, parts.join('')] : all;
}

/** Every `input` that a judgment made by this request could have. An asking may end in a closing or a reminder. */
function inputsOf(identity: string, body: string): string[] {
  const long = textsIn(body).filter(({ length }) => length >= SHORTEST_TEXT);
  const texts = long
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_TEXTS)
    .flatMap((text) => [text, text.slice(0, text.lastIndexOf('\n\n'))]);
  const systems = texts.filter((text) => LABEL_FIELDS.some((field) => text.includes(`"${field}"`)));
  return systems.flatMap((system) => texts.map((material) => digest([identity, system, material])));
}

function costOf(model: Model, { attempt }: Exchange): number | null {
  const cost = attempt.reply && readModelReply(model, attempt.reply, attempt).cost;
  return cost ? paidUsd(cost) : 0;
}

const isSame = (a: number | null, b: number | null): boolean => (a === null || b === null ? a === b : isClose(a, b));

/**
 * Checks that each call to a model is the request that its step names and cost what its reply says, and that each
 * judgment is what a judge replied. Gives the queries on which one call has two outcomes, either of which a trial may have used.
 */
export async function checkModelCalls(
  bundle: Bundle,
  configs: Config[],
  corrected: Corrected,
  findings: Findings,
): Promise<Set<string>> {
  const models = configs.flatMap((config) => [
    ...(hasAnswerModel(config) ? [answerModel(config)] : []),
    ...judgeModels(config),
  ]);
  const identities = [...new Set(models.map(({ identity }) => identity))];
  const salts = [undefined, ...bundle.scorings.map(({ id }) => id)];
  const [votes, outcomes, twofold] = [new Set<string>(), new Map<string, string>(), new Set<string>()];
  let [calls, judgments, reused, labels] = [0, 0, 0, 0];

  for await (const exchange of bundle.exchanges()) {
    const { id, queryId, purpose, step, outcome, attempt } = exchange;
    const fault = (message: string): number => findings.faults.push({ ...bundle.placeOf('exchanges', id), message });
    if (outcome === 'ok' || (outcome === 'error' && purpose === 'judge')) {
      const call = `${keyOf(exchange)}\n${step}`;
      if (outcomes.has(call) && [outcome, outcomes.get(call)].includes('ok')) twofold.add(queryId);
      outcomes.set(call, outcome);
    }
    if (purpose !== 'answer' && purpose !== 'judge') continue;
    calls++;
    const body = attempt.request.body ?? '';
    const named = identities.filter((each) => salts.some((salt) => step === `model ${digest([each, body, salt])}`));
    // A key that stood in the request was removed after its hash was taken.
    const masked = named.length === 0 && body.includes('[redacted]');
    const asked = models.filter(({ identity }) => masked || named.includes(identity));
    const costs = asked.map((model) => costOf(model, exchange));
    if (asked.length === 0) fault('This request was altered: it is not the one that its step names.');
    else if (
      !costs.some((usd) => isSame(usd, exchange.costUsd)) &&
      !corrected.inModelCost(
        { path: `exchanges[${id}].costUsd`, stated: exchange.costUsd, derived: costs[0] },
        exchange,
      )
    )
      fault(`costUsd is ${exchange.costUsd}, which is not what this reply cost.`);
    if (purpose !== 'judge' || outcome !== 'ok') continue;
    const replies = textsIn(attempt.reply?.body.toString() ?? '').flatMap((text) => objectsIn(text));
    const inputs = masked ? [`any for ${queryId}`] : named.flatMap((identity) => inputsOf(identity, body));
    for (const reply of replies.map((each) => digest(each, 12))) for (const input of inputs) votes.add(input + reply);
  }

  for await (const { id, source, queryId, label } of bundle.judgments()) {
    if (source === 'person') labels++;
    else if (label.reusedFrom !== undefined) reused++;
    else {
      judgments++;
      const reply = isObject(label.reply) ? label.reply : {};
      const given = [label.input, `any for ${queryId}`].some((input) => votes.has(`${input}${digest(reply, 12)}`));
      const said = LABEL_FIELDS.map((field) => spellingOf(reply[field]));
      if (given && said.includes(String(label.value).toLowerCase())) continue;
      const message = `No judge's reply in the exchanges gives this judgment of query "${queryId}". One of the two was altered.`;
      findings.faults.push({ ...bundle.placeOf('judgments', id), message });
    }
  }
  if (calls > 0)
    findings.recomputed.push(
      `The cost of ${count(calls, 'call')} to models, and ${count(judgments, 'judgment')} from the judges' replies.`,
    );
  if (reused > 0)
    findings.unverified.push(`${count(reused, 'judgment')} reused from other runs, whose raw replies are not here.`);
  if (labels > 0) findings.unverified.push(`${count(labels, 'label')} that people gave.`);
  return twofold;
}

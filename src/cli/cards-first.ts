import { existsSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import type { Config } from '../config/config.js';
import { queryFile } from '../config/inputs.js';
import { InputError, messageOf } from '../core/errors.js';
import { hasCriteria } from '../core/query.js';
import { count, dollars } from '../core/words.js';
import type { CardBuild, CardBuildOptions } from '../features/cards/build/build.js';
import { openCardFile } from '../features/cards/build/file.js';
import { cardOfRow } from '../features/cards/card/format.js';
import { compareSetting } from '../features/compare/index.js';
import { useOfCards } from '../protocols/choose.js';
import { loadConfig } from '../protocols/composed.js';
import type { PreparedOptions } from '../run/options.js';
import { type AttendFlags, attend, confirm } from './attend.js';
import { EXIT } from './exit.js';
import { say } from './output.js';

/** A larger set is not read twice just to see whether it has criteria. */
const LOOKED_INTO_BYTES = 1_000_000;

const nearby = (file: string): string => (relative('.', file).startsWith('..') ? file : relative('.', file));

function tell({ file, apart, plan, built, toVerify, failed, pending, spentUsd }: CardBuild): void {
  if (plan.queries === 0) say('No card is missing or due, so none was built.');
  for (const { id, reason } of failed.slice(0, 20)) say(`No new card for "${id}": ${reason}`);
  if (built > 0) say(`Wrote ${count(built, 'card')} to ${nearby(file)}, for ${dollars(spentUsd)} at known prices.`);
  if (built > 0 && apart) say(`Compare on them with "searchproof run ${nearby(file)}".`);
  if (toVerify > 0)
    say(
      `For a financial figure or an unconfirmed fact, ${count(toVerify, 'card')} should be verified. Run "searchproof review --kind cards --queue".`,
    );
  const left = pending + failed.length;
  if (left > 0) say(`Still to build: ${count(left, 'card')}. Run the same command to go on.`);
}

/** Builds cards with a plan, progress and Ctrl-C, says what came of it, and sets the exit code. */
export async function attendBuild(options: CardBuildOptions, flags: AttendFlags): Promise<CardBuild> {
  const { buildCards } = await import('../features/cards/build/build.js');
  const build = await attend(flags, async (controls) =>
    buildCards(await loadConfig(options), { ...options, ...controls }),
  );
  if (build.approved) tell(build);
  if (build.pending + build.failed.length > 0) process.exitCode ??= EXIT.pending;
  return build;
}

/** The run's options once its cards are built; null if the build was declined or is unfinished. */
function after(
  { file, apart, approved, pending, failed }: CardBuild,
  options: PreparedOptions,
): PreparedOptions | null {
  if (!approved || pending + failed.length > 0) return null;
  return apart && existsSync(file) ? { ...options, queries: file, map: undefined } : options;
}

/** A faulty setup is left for the run itself to report. */
function unlessBadInput(error: unknown): undefined {
  if (error instanceof InputError) return undefined;
  throw error;
}

function mayWantCards(config: Config, options: PreparedOptions): boolean {
  const use = useOfCards(config);
  if (use === 'none') return false;
  const file = queryFile(config, options.queries);
  const stats = file === undefined || !existsSync(file) ? undefined : statSync(file);
  if (!stats?.isFile()) return false;
  return use === 'needed' || stats.size <= LOOKED_INTO_BYTES;
}

async function offer(options: PreparedOptions, flags: AttendFlags): Promise<PreparedOptions | null> {
  const { buildCards } = await import('../features/cards/build/build.js');
  let cost = '';
  const planned = await buildCards(await loadConfig(options), { ...options, approve: () => false }).catch(
    (error: unknown) => {
      cost = `Not yet, though: ${messageOf(error)}`;
      return unlessBadInput(error);
    },
  );
  const plan = planned?.plan;
  if (plan) cost = `Estimated cost of ${count(plan.queries, 'card')}: ${dollars(plan.usd)}.`;
  say(`These queries have no answers or criteria. A research agent can write a scoring card for each. ${cost}`);
  if (plan && process.stdin.isTTY && !flags.yes && !flags.dryRun && (await confirm('Build the cards first?')))
    return after(await attendBuild(options, { yes: true }), options);
  say(`To build them, run "searchproof cards build${options.queries ? ` ${options.queries}` : ''}".`);
  say('Or set "compare: true", and a model judges the providers against each other with no cards.');
  return options;
}

/** Builds or refreshes cards before a run, where that is wanted. Gives the options to run with, or null to stop. */
export async function cardsFirst(
  options: PreparedOptions,
  flags: AttendFlags & { refreshCards?: boolean; rebuildCards?: boolean },
): Promise<PreparedOptions | null> {
  const renewing = flags.rebuildCards ? '--rebuild-cards' : flags.refreshCards && '--refresh-cards';
  if (options.continue !== undefined) {
    if (renewing) throw new InputError(`${renewing} starts from new cards, so it does not go with --continue.`);
    return options;
  }
  const config = await loadConfig(options);
  if (renewing) {
    if (!(await openCardFile(config, options)).queries.some((query) => query.scoring_card))
      throw new InputError('There are no cards to refresh. Write them with "searchproof cards build".');
    const build = await attendBuild({ ...options, refresh: true, all: flags.rebuildCards }, flags);
    return flags.dryRun ? options : after(build, options);
  }
  const cards = mayWantCards(config, options) ? await openCardFile(config, options).catch(unlessBadInput) : undefined;
  if (!cards) return options;
  const hasCards = cards.queries.some((query) => query.scoring_card);
  const today = new Date().toISOString().slice(0, 10);
  const dated = cards.queries.filter((query) => (cardOfRow(query)?.asOf ?? today) < today);
  if (dated.length > 0)
    say(
      `${count(dated.length, 'card is', 'cards are')} from before today. To rebuild every card first, add --rebuild-cards.`,
    );
  if (hasCards && cards.apart && existsSync(cards.path)) {
    const path = nearby(cards.path);
    const hasOwn = cards.queries.some((query) => hasCriteria({ ...query, scoring_card: undefined }));
    if (cards.mirrored && (useOfCards(config) === 'needed' || !hasOwn)) {
      say(`Using the cards in ${path}.`);
      return { ...options, queries: cards.path, map: undefined };
    }
    say(
      cards.mirrored
        ? `This set's cards are in ${path}. To score with them, run "searchproof run ${path}".`
        : `${path} has cards, but for other queries than this set now holds. Run "searchproof cards build" to bring it up to date.`,
    );
  }
  const wanting =
    useOfCards(config) === 'needed' ? !hasCards : !cards.queries.some(hasCriteria) && !compareSetting(config);
  return wanting ? offer(options, flags) : { ...options, loaded: cards.loaded };
}

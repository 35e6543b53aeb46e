import { groupBy, memo } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Query } from '../../core/query.js';
import { listOf } from '../../core/words.js';
import type { RunData } from '../../report/data.js';
import { FOUND_PAGE, queryFinder } from './found-pages.js';
import { type Item, inRandomOrder, itemsOf, kindsIn, loadEntries, SPOT_CHECK } from './items.js';
import type { ReviewKind } from './kind.js';
import { addEntries, type Entry, guidelinesVersion, type NewEntry, notUndone, opinionsOf, standing } from './labels.js';
import { graderName } from './marks.js';
import { isGradedBy, pileOf, type State, waiting } from './piles.js';
import { actOf, blindItem } from './turn.js';
import type { BlindItem, Mark, Pile, ReviewProgress, Rubric, Sitting, Undone } from './types.js';

/** Blind grading of one scoring. It reads the trials once, and people's labels afresh at every call. */
export class Review {
  readonly #kinds: ReviewKind[];
  readonly #items = new Map<string, Map<string, Item>>();

  constructor(private readonly data: RunData) {
    this.#kinds = kindsIn(data);
  }

  /** The version of the user's guidelines that this scoring was made under. */
  get guidelinesVersion(): string {
    return guidelinesVersion(this.data.scoring);
  }

  /** One for each kind that the run has items of. Empty if there is nothing to grade. */
  rubrics(): Rubric[] {
    return this.#kinds.map(({ name }) => this.rubric(name));
  }

  rubric(kindName?: string): Rubric {
    const kind = this.#kind(kindName);
    const { name, plural, choices, flags = [], editable } = kind;
    const { scoring } = this.data;
    const guidelines = [kind.guidelines(scoring).trim(), scoring.texts.guidelines].filter(Boolean).join('\n\n');
    return { name, plural, choices, flags, editable, guidelines };
  }

  /** The next items of the pile, at most `limit`; or the one that the sitting has opened. */
  async next(sitting: Sitting, limit = 1): Promise<BlindItem[]> {
    const state = await this.#state(sitting);
    const pile = waiting(state, sitting.pile ?? 'sample', sitting.ungraded);
    const opened = sitting.subject === undefined ? undefined : [this.#item(state, sitting.subject)];
    const blind: BlindItem[] = [];
    for (const item of opened ?? (sitting.pile === 'queue' ? this.#byQuery(pile) : pile).slice(0, limit))
      blind.push(await blindItem(this.data, state, item, sitting));
    return blind;
  }

  async progress(sitting: Sitting): Promise<ReviewProgress> {
    const state = await this.#state(sitting);
    const own = [...state.opinions.values()].filter((opinions) => isGradedBy(state.grader, opinions));
    const left = (pile: Pile): number => waiting(state, pile, sitting.ungraded).length;
    return {
      kind: state.kind.name,
      items: state.items.size,
      graded: own.length,
      spot_check: Math.min(SPOT_CHECK, state.items.size),
      sampled: own.filter(({ drawn, grades }) => drawn && grades.has(state.grader)).length,
      left: { sample: left('sample'), queue: left('queue'), disagreements: left('disagreements') },
      can_undo: (await this.#lastAct(state.grader)) !== undefined,
    };
  }

  /** What the pile still holds, in the random order. */
  async subjectsLeft(sitting: Sitting): Promise<string[]> {
    return waiting(await this.#state(sitting), sitting.pile ?? 'sample').map(({ subject }) => subject);
  }

  /** An item's query; undefined if the run has no such item. */
  queryOf(kindName: string | undefined, subject: string): Query | undefined {
    const item = this.#itemsOf(this.#kind(kindName)).get(subject);
    return item && this.data.queries.get(item.trial.queryId);
  }

  /** All that can be graded on one query, whether or not it has been. */
  subjectsOf(kindName: string | undefined, queryId: string): string[] {
    const items = [...this.#itemsOf(this.#kind(kindName)).keys()];
    const own = this.data.trials.flatMap((trial) => (trial.queryId === queryId && trial.facts.judged) || []);
    const subjects = new Set(own.map(({ subject }) => subject));
    return items.filter((subject) => subjects.has(subject));
  }

  /** @throws InputError if a correction could not be used in place of the item's text. */
  async checkText(sitting: Sitting, mark: Mark): Promise<void> {
    await this.#acts(sitting, [mark]);
  }

  /** Stores all the marks, or none if one is invalid. In the pile of disagreements a mark settles its item. */
  async record(sitting: Sitting, marks: Mark[]): Promise<void> {
    const { store, run } = this.data;
    await addEntries(store, run, graderName(sitting.grader), await this.#acts(sitting, marks));
  }

  /** Takes back the grader's last act in this run, of whatever kind and pile; null if there is none. */
  async undo(sitting: Sitting): Promise<Undone | null> {
    const { store, run } = this.data;
    const grader = graderName(sitting.grader);
    const last = await this.#lastAct(grader);
    if (!last) return null;
    const { id, kind, subject, queryId, act } = last;
    await addEntries(store, run, grader, [
      { kind, subject, queryId, act: { action: 'undo', of: id, guidelines: act.guidelines } },
    ]);
    if (act.action === 'add_page') return { page: { ...act.page, queryId } };
    const pile = pileOf(await this.#state({ grader, kind }), last, sitting.pile ?? 'sample');
    const { value = null, flags, text } = 'value' in act ? act : {};
    return { kind, pile, mark: { subject, value, flags, text } };
  }

  /** With the id that its query has in this run. */
  async #lastAct(grader: string): Promise<Entry | undefined> {
    const own = notUndone(await loadEntries(this.data)).filter(({ judge }) => judge === grader);
    const queriesOf = queryFinder(this.data);
    for (const entry of own.toReversed()) {
      const holds =
        entry.act.guidelines === this.guidelinesVersion && this.#kinds.some(({ name }) => name === entry.kind);
      const [queryId] =
        entry.kind === FOUND_PAGE ? queriesOf(entry) : [holds && this.queryOf(entry.kind, entry.subject)?.id];
      if (queryId) return { ...entry, queryId };
    }
    return undefined;
  }

  async #acts(sitting: Sitting, marks: Mark[]): Promise<NewEntry[]> {
    const state = await this.#state(sitting);
    const rubric = this.rubric(state.kind.name);
    const entries: NewEntry[] = [];
    for (const mark of marks) {
      const item = this.#item(state, mark.subject);
      const act = await actOf(this.data, state, item, sitting, rubric, mark);
      entries.push({ kind: state.kind.name, subject: item.subject, queryId: item.trial.queryId, act });
    }
    return entries;
  }

  async #state(sitting: Sitting): Promise<State> {
    const kind = this.#kind(sitting.kind);
    const grader = graderName(sitting.grader);
    const items = this.#itemsOf(kind);
    const all = standing(await loadEntries(this.data), kind.name, this.data.scoring);
    const entries = all.filter(({ subject }) => items.has(subject));
    return { kind, grader, items, entries, opinions: opinionsOf(entries) };
  }

  #item({ kind, items }: State, subject: string): Item {
    const item = items.get(subject);
    if (!item) throw new InputError(`Run ${this.data.run.id} has no such ${kind.name}. It may have been rescored.`);
    return item;
  }

  /** A query counts once all its items are graded, so the queue finishes one before the next. */
  #byQuery(items: Item[]): Item[] {
    const groups = groupBy(items, ({ trial }) => trial.queryId);
    return [...this.data.queries.keys()].flatMap((id) => groups.get(id) ?? []);
  }

  #itemsOf({ name }: ReviewKind): Map<string, Item> {
    const order = (): Item[] => inRandomOrder(itemsOf(this.data, name), this.data);
    return memo(this.#items, name, () => new Map(order().map((item) => [item.subject, item])));
  }

  #kind(wanted?: string): ReviewKind {
    const kind = this.#kinds.find(({ name, plural }) => wanted === undefined || wanted === name || wanted === plural);
    if (kind) return kind;
    const { id } = this.data.run;
    if (this.#kinds.length > 0)
      throw new InputError(
        `Run ${id} has no "${wanted}" to grade. It has ${listOf(this.#kinds.map(({ plural }) => plural))}.`,
      );
    throw new InputError(
      `Run ${id} has nothing to grade. To grade its passages, set "grade_results: true" and run "searchproof rescore".`,
    );
  }
}

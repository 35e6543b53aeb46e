import { groupBy, memo } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { newId } from '../../core/ids.js';
import { listOf } from '../../core/words.js';
import type { RunData } from '../../report/data.js';
import { exhibitOf, type Item, inRandomOrder, itemsOf, kindsIn, loadEntries, SPOT_CHECK } from './items.js';
import type { ReviewKind } from './kind.js';
import {
  type Act,
  type Entry,
  guidelinesVersion,
  isDisputed,
  labelThatCounts,
  type Opinions,
  opinionsOf,
  standing,
} from './labels.js';
import { checkedLabel, graderName } from './marks.js';
import type { BlindItem, Mark, Pile, ReviewProgress, Rubric, Sitting } from './types.js';

/** A sitting with the labels as they now stand. */
interface State {
  kind: ReviewKind;
  grader: string;
  /** By subject, in the random order. */
  items: Map<string, Item>;
  opinions: Map<string, Opinions>;
  /** The grader's last entry that stands. */
  last: Entry | undefined;
  /** When the latest entry of all was made. */
  latestAt: number;
}

function waiting({ grader, items, opinions }: State, pile: Pile, ungraded = false): Item[] {
  return [...items.values()].filter(({ subject, queued }) => {
    const own = opinions.get(subject);
    if (pile === 'disagreements') return isDisputed(own);
    if (own?.grades.has(grader) || own?.skippedBy.has(grader)) return false;
    return pile === 'queue' ? queued && !labelThatCounts(own) : !(ungraded && labelThatCounts(own));
  });
}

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

  /** The next items of the pile, at most `limit`. */
  async next(sitting: Sitting, limit = 1): Promise<BlindItem[]> {
    const state = await this.#state(sitting);
    const blind: BlindItem[] = [];
    const pile = waiting(state, sitting.pile ?? 'sample', sitting.ungraded);
    for (const item of (sitting.pile === 'queue' ? this.#byQuery(pile) : pile).slice(0, limit)) {
      const { fields } = await exhibitOf(this.data, state.kind, item);
      const grades = [...(state.opinions.get(item.subject)?.grades ?? [])].map(([grader, label]) => ({
        grader,
        ...label,
      }));
      blind.push({ subject: item.subject, fields, ...(sitting.pile === 'disagreements' ? { grades } : {}) });
    }
    return blind;
  }

  async progress(sitting: Sitting): Promise<ReviewProgress> {
    const state = await this.#state(sitting);
    const own = [...state.opinions.values()].filter(({ grades }) => grades.has(state.grader));
    const left = (pile: Pile): number => waiting(state, pile, sitting.ungraded).length;
    return {
      kind: state.kind.name,
      items: state.items.size,
      graded: own.length,
      spot_check: Math.min(SPOT_CHECK, state.items.size),
      sampled: own.filter(({ drawn }) => drawn).length,
      left: { sample: left('sample'), queue: left('queue'), disagreements: left('disagreements') },
      can_undo: state.last !== undefined,
    };
  }

  /** What the pile still holds, in the random order. */
  async subjectsLeft(sitting: Sitting): Promise<string[]> {
    return waiting(await this.#state(sitting), sitting.pile ?? 'sample').map(({ subject }) => subject);
  }

  has(kindName: string, subject: string): boolean {
    return this.#itemsOf(this.#kind(kindName)).has(subject);
  }

  /** Stores all the marks, or none if one is invalid. In the pile of disagreements a mark settles its item. */
  async record(sitting: Sitting, marks: Mark[]): Promise<void> {
    const state = await this.#state(sitting);
    const { pile = 'sample' } = sitting;
    const rubric = this.rubric(state.kind.name);
    const guidelines = this.guidelinesVersion;
    const acts = marks.map(({ subject, value, ...rest }): [string, Act] => {
      if (value === null && pile === 'disagreements') throw new InputError('A disagreement is settled with a grade.');
      if (value === null) return [subject, { action: 'skip', guidelines }];
      const label = { ...checkedLabel(rubric, { value, ...rest }), guidelines };
      return [
        subject,
        pile === 'disagreements'
          ? { action: 'settle', ...label }
          : { action: 'grade', drawn: pile === 'sample', ...label },
      ];
    });
    await this.#add(state, acts);
  }

  /** Takes back the grader's last mark on this kind, and gives its subject; null if there is none. */
  async undo(sitting: Sitting): Promise<string | null> {
    const state = await this.#state(sitting);
    if (!state.last) return null;
    const { subject, id } = state.last;
    await this.#add(state, [[subject, { action: 'undo', of: id, guidelines: this.guidelinesVersion }]]);
    return subject;
  }

  async #add({ kind, grader, items, latestAt }: State, acts: [subject: string, act: Act][]): Promise<void> {
    const { store, run } = this.data;
    // The order of entries decides which one stands, so it must not rest on the clock alone.
    const first = Math.max(Date.now(), latestAt + 1);
    const judgments = acts.map(([subject, label], index) => {
      const queryId = items.get(subject)?.trial.queryId;
      if (queryId === undefined)
        throw new InputError(`Run ${run.id} has no such ${kind.name}. It may have been rescored.`);
      return { id: newId(), kind: kind.name, subject, judge: grader, runId: run.id, queryId, label, at: first + index };
    });
    await Promise.all(judgments.map((judgment) => store.judgments.add({ ...judgment, source: 'person' })));
  }

  async #state(sitting: Sitting): Promise<State> {
    const kind = this.#kind(sitting.kind);
    const grader = graderName(sitting.grader);
    const items = this.#itemsOf(kind);
    const all = await loadEntries(this.data);
    const entries = standing(all, kind.name, this.data.scoring).filter(({ subject }) => items.has(subject));
    const last = entries.findLast(({ judge }) => judge === grader);
    return { kind, grader, items, opinions: opinionsOf(entries), last, latestAt: all.at(-1)?.at ?? 0 };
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

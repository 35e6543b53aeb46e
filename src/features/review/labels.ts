import * as z from 'zod';
import { memo } from '../../core/collections.js';
import { newId } from '../../core/ids.js';
import { digest } from '../../core/json.js';
import type { Judgment } from '../../core/judgment.js';
import type { Run, Scoring } from '../../core/run.js';
import type { Store } from '../../store/store.js';

export interface HumanLabel {
  /** The `value` of one of the kind's choices. */
  value: string;
  flags: Record<string, string>;
  /** The grader's corrected text, where the kind has one to edit. */
  text?: string;
}

const given = z.object({ value: z.string(), flags: z.record(z.string(), z.string()), text: z.string().optional() });
const page = z.object({ url: z.string(), grade: z.number(), title: z.string(), text: z.string() });
const under = { guidelines: z.string() };

/** What a person's judgment holds. `drawn`: the item came up in the random order. */
const act = z.discriminatedUnion('action', [
  given.extend({ action: z.literal('grade'), drawn: z.boolean(), ...under }),
  given.extend({ action: z.literal('settle'), ...under }),
  z.object({ action: z.literal('skip'), ...under }),
  z.object({ action: z.literal('add_page'), page, ...under }),
  z.object({ action: z.literal('undo'), of: z.string(), ...under }),
]);
export type Act = z.output<typeof act>;

/** A person's judgment, read. */
export interface Entry extends Omit<Judgment, 'label'> {
  act: Act;
}

export type NewEntry = Pick<Entry, 'kind' | 'subject' | 'queryId' | 'act'>;

/** One grade in an item's history. */
export interface PastMark extends HumanLabel {
  grader: string;
  at: number;
  /** It was given in place of the grades before it. */
  settles: boolean;
}

/** What people have made of one item. */
export interface Opinions {
  /** Each grader's latest label, in the order in which they first gave one. */
  grades: Map<string, HumanLabel>;
  skippedBy: Set<string>;
  settled?: HumanLabel;
  settledBy: Set<string>;
  /** Somebody graded it when it came up in the random order. */
  drawn: boolean;
}

/** Names the user's guidelines. Labels count only under those that they were given under. */
export function guidelinesVersion({ texts }: Pick<Scoring, 'texts'>): string {
  return texts.guidelines === undefined ? 'none' : digest(texts.guidelines, 8);
}

/** People's judgments among these, read. */
export function entriesIn(judgments: Judgment[]): Entry[] {
  return judgments.flatMap(({ label, ...rest }) => {
    const read = act.safeParse(label);
    return read.success && rest.source === 'person' ? { ...rest, act: read.data } : [];
  });
}

/** Every person's judgment that a run can see, oldest first. */
export async function peoplesEntries(store: Store, run: Run, kind?: string): Promise<Entry[]> {
  return entriesIn(await store.judgments.list({ source: 'person', kind }, run.id));
}

export async function addEntries(store: Store, run: Run, grader: string, entries: NewEntry[]): Promise<void> {
  // The order of entries decides which one stands, so it must not rest on the clock alone.
  const first = Math.max(Date.now(), ((await peoplesEntries(store, run)).at(-1)?.at ?? 0) + 1);
  await Promise.all(
    entries.map(({ act: label, ...about }, index) =>
      store.judgments.add({
        ...about,
        id: newId(),
        judge: grader,
        source: 'person',
        runId: run.id,
        label,
        at: first + index,
      }),
    ),
  );
}

/** The entries that are neither an undo nor undone. */
export function notUndone(entries: Entry[]): Entry[] {
  const undone = new Set(entries.flatMap(({ act }) => (act.action === 'undo' ? act.of : [])));
  return entries.filter(({ id, act }) => act.action !== 'undo' && !undone.has(id));
}

/** The entries on one kind that hold under this scoring's guidelines. */
export function standing(entries: Entry[], kind: string, scoring: Scoring): Entry[] {
  const version = guidelinesVersion(scoring);
  return notUndone(entries).filter((entry) => entry.kind === kind && entry.act.guidelines === version);
}

/** By subject. */
export function opinionsOf(entries: Entry[]): Map<string, Opinions> {
  const all = new Map<string, Opinions>();
  for (const { subject, judge, act } of entries) {
    const opinions = memo(
      all,
      subject,
      (): Opinions => ({ grades: new Map(), skippedBy: new Set(), settledBy: new Set(), drawn: false }),
    );
    if (act.action === 'skip') opinions.skippedBy.add(judge);
    if (act.action === 'settle') {
      opinions.settled = given.parse(act);
      opinions.settledBy.add(judge);
    }
    if (act.action === 'grade') {
      opinions.grades.set(judge, given.parse(act));
      opinions.drawn ||= act.drawn;
    }
  }
  return all;
}

/** The grades among these entries that are on one item. */
export function historyOf(entries: Entry[], subject: string): PastMark[] {
  return entries.flatMap(({ judge: grader, at, act, ...entry }) =>
    entry.subject === subject && 'value' in act
      ? { ...given.parse(act), grader, at, settles: act.action === 'settle' }
      : [],
  );
}

/** The label that counts: the settled one, else the first grader's. Leaving disputed items out would drop the hard cases. */
export function labelThatCounts(opinions: Opinions | undefined): HumanLabel | undefined {
  return opinions?.settled ?? opinions?.grades.values().next().value;
}

/** Graders disagree, and nobody has settled it. */
export function isDisputed(opinions: Opinions | undefined): boolean {
  if (!opinions || opinions.settled) return false;
  return new Set([...opinions.grades.values()].map(({ value, text = '' }) => `${value}\n${text}`)).size > 1;
}

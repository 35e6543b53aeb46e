import { InputError } from '../../core/errors.js';
import type { RunData } from '../../report/data.js';
import { type Editable, editableOf, withCorrection } from './corrections.js';
import { exhibitOf, type Item } from './items.js';
import type { Exhibit } from './kind.js';
import { type Act, guidelinesVersion, historyOf, labelThatCounts } from './labels.js';
import { checkedLabel } from './marks.js';
import { type State, waiting } from './piles.js';
import type { BlindItem, Mark, Rubric, Sitting } from './types.js';

// One item's turn: what the grader is shown, and what is stored for the grader's mark.

function editableIn({ kind, opinions }: State, { subject }: Item, { fields }: Exhibit): Editable | undefined {
  const original = fields.find(({ name }) => name === kind.editable)?.text;
  return original === undefined ? undefined : editableOf(kind, original, opinions.get(subject));
}

export async function blindItem(data: RunData, state: State, item: Item, { pile }: Sitting): Promise<BlindItem> {
  const { kind, grader, entries, opinions } = state;
  const { subject } = item;
  const exhibit = await exhibitOf(data, kind, item);
  const editable = editableIn(state, item, exhibit);
  const evidence = (await kind.evidence?.(data, item.trial)) ?? [];
  const grades = [...(opinions.get(subject)?.grades ?? [])].map(([name, label]) => ({ grader: name, ...label }));
  // Others' grades would sway this one. Their corrections must show, or they would be overwritten unseen.
  const history = historyOf(entries, subject).filter((past) => editable !== undefined || past.grader === grader);
  return {
    subject,
    fields: exhibit.fields.map((field) =>
      field.name === kind.editable ? { ...field, text: editable?.corrected ?? field.text } : field,
    ),
    ...(evidence.length > 0 && { evidence }),
    ...(editable && { version: editable.version }),
    ...(editable?.corrected !== undefined && { original: editable.original }),
    ...(pile === 'disagreements' ? { grades } : history.length > 0 && { history }),
  };
}

/** @throws InputError if the mark is not one that this item can take. */
export async function actOf(
  data: RunData,
  state: State,
  item: Item,
  sitting: Sitting,
  rubric: Rubric,
  { value, version, ...rest }: Mark,
): Promise<Act> {
  const { kind, opinions } = state;
  const { pile = 'sample', subject: opened, ungraded } = sitting;
  const guidelines = guidelinesVersion(data.scoring);
  if (value === null && pile === 'disagreements') throw new InputError('A disagreement is settled with a grade.');
  if (value === null) return { action: 'skip', guidelines };

  const given = checkedLabel(rubric, { value, ...rest });
  const editable = kind.editable === undefined ? undefined : editableIn(state, item, await exhibitOf(data, kind, item));
  const label = editable ? withCorrection(kind, editable, given, version) : given;
  // The first label stands against a later one, unless its grader went to the item on purpose, or saw what was in use.
  const own = opinions.get(item.subject);
  const counting = labelThatCounts(own);
  const offersText = label.text !== undefined || label.value === kind.choices.at(-1)?.value;
  const rewrites = version !== undefined && counting !== undefined && offersText && label.text !== counting.text;
  const overrules = own?.settled ? (opened ?? version) !== undefined : rewrites;
  if (pile === 'disagreements' || overrules) return { action: 'settle', ...label, guidelines };
  const inTurn = opened === undefined || waiting(state, 'sample', ungraded)[0] === item;
  return { action: 'grade', drawn: pile === 'sample' && inTurn, ...label, guidelines };
}

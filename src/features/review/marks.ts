import { InputError } from '../../core/errors.js';
import { suggest } from '../../core/suggest.js';
import { readFlag } from '../../queries/cells.js';
import type { HumanLabel } from './labels.js';
import type { Mark, Rubric } from './types.js';

/** Names differ neither by case nor by spacing, so that one person is never taken for two. */
export function graderName(name: string): string {
  const plain = name.normalize('NFC').trim().replace(/\s+/g, ' ').toLowerCase();
  if (!/^\P{Cc}{1,100}$/u.test(plain)) throw new InputError('A grader needs a name, of up to 100 characters.');
  return plain;
}

/** The same word or number, however a spreadsheet has spelled it. */
function same(given: string, allowed: string): boolean {
  const plain = given.normalize('NFKC').trim().toLowerCase().replaceAll(' ', '_');
  if (plain === '') return false;
  const yesOrNo = allowed === 'yes' || allowed === 'no';
  return (
    plain === allowed.toLowerCase() ||
    Number(plain) === Number(allowed) ||
    (yesOrNo && readFlag(plain) === (allowed === 'yes'))
  );
}

/** A grade is given as its value or its key; one of two, also as yes or no. @throws InputError if the rubric does not allow it. */
export function checkedLabel(
  rubric: Rubric,
  { value, flags = {}, text }: Omit<Mark, 'subject'> & { value: string },
): HumanLabel {
  const { choices } = rubric;
  const choice =
    choices.find((it) => same(value, it.value)) ??
    choices.find((it) => same(value, it.key)) ??
    (choices.length === 2 ? choices.find((_, at) => same(value, at === 1 ? 'yes' : 'no')) : undefined);
  if (!choice) {
    const allowed = choices.map((it) => (it.key === it.value ? it.value : `${it.value} (${it.key})`));
    throw new InputError(`"${value}" is no grade for ${rubric.plural}. Choose from: ${allowed.join(', ')}.`);
  }
  const unknown = Object.keys(flags).find((name) => !rubric.flags.some((flag) => flag.name === name));
  if (unknown !== undefined) throw new InputError(`There is no flag "${unknown}" for ${rubric.plural}.`);
  const checked = rubric.flags.map(({ name, values }) => {
    const given = flags[name] ?? values[0] ?? '';
    const known = values.find((allowed) => same(given, allowed));
    if (known === undefined) throw new InputError(`"${given}" is no value for ${name}. ${suggest(given, values)}`);
    return [name, known];
  });
  if (text !== undefined && rubric.editable === undefined)
    throw new InputError(`The text of ${rubric.plural} cannot be corrected.`);
  return { value: choice.value, flags: Object.fromEntries(checked), ...(text === undefined ? {} : { text }) };
}

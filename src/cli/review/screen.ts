import type { Exhibit } from '../../features/review/kind.js';
import type { BlindItem, Rubric } from '../../features/review/types.js';
import { type Block, formatMoment } from '../../render/document.js';
import { blockToText, headingOf, type TextStyle } from '../../render/text.js';

/** What a grader has set on an item before giving its grade. */
export interface Draft {
  flags: Record<string, string>;
  text?: string;
}

/** Wraps each line by itself, so that lists and paragraphs keep their shape. */
function lines(text: string, style: TextStyle, quiet = false): string[] {
  const draw = (line: string): string =>
    blockToText({ kind: 'text', text: line, quiet }, { ...style, width: style.width - 2 });
  return text
    .trim()
    .split('\n')
    .flatMap((line) => draw(line).split('\n'))
    .map((line) => `  ${line}`.trimEnd());
}

export function guidelinesText({ guidelines, choices }: Rubric, style: TextStyle): string {
  const grades = choices.toReversed().map(({ value, meaning }) => `${value}: ${meaning}`);
  const openings = guidelines.split('\n').map((line) => line.split(/[,:]/)[0]);
  const listed = choices.every(({ value }) => openings.includes(value));
  const text = listed ? guidelines : `${guidelines}\n\n${grades.join('\n')}`;
  return [headingOf('Guidelines', style), ...lines(text, style, true), ''].join('\n');
}

export function fieldsText(fields: Exhibit['fields'], style: TextStyle): string[] {
  return fields.flatMap(({ name, text, url }) => [
    headingOf(name, style),
    ...(url && url !== text ? lines(url, style, true) : []),
    ...lines(text, style),
  ]);
}

/** What the grader must read stands last, since the top of a long screen scrolls away. */
export function itemText(item: BlindItem, { editable }: Rubric, draft: Draft, style: TextStyle): string {
  const { fields, evidence = [], original, grades = [], history = [] } = item;
  const said = grades.map(({ grader, value, text }) => `${grader}: ${value}${text ? `, corrected to: ${text}` : ''}`);
  const past = history.map(
    ({ grader, at, value, text }, index) =>
      `${formatMoment(new Date(at).toISOString())} UTC, ${grader}: ${value}${text && text !== history[index - 1]?.text ? ', corrected' : ''}`,
  );
  const shown = [
    ...evidence,
    { name: 'Before it was corrected', text: original ?? '' },
    ...fields.map((field) => (field.name === editable ? { ...field, text: draft.text ?? field.text } : field)),
    { name: 'The graders said', text: said.join('\n') },
    { name: 'History', text: past.join('\n') },
  ].filter((field) => field.text !== '' || fields.includes(field) || field.name === editable);
  return [...fieldsText(shown, style), ''].join('\n');
}

export function keysText({ choices, flags, editable }: Rubric, draft: Draft, style: TextStyle): string {
  const groups = [
    choices.map(({ key, value, meaning }) => `[${key}] ${key === value ? meaning.split(':')[0] : value}`),
    flags.map(({ key, name, values }) => `[${key}] ${name.replaceAll('_', ' ')}: ${draft.flags[name] ?? values[0]}`),
    [...(editable ? ['[e] edit'] : []), '[space] skip', '[u] undo', '[?] guidelines', '[q] stop'],
  ];
  const names = ['Grade', 'Flags', 'Or'];
  const rows = groups.flatMap((keys, index): [string, string][] =>
    keys.length > 0 ? [[names[index] ?? '', keys.join('   ')]] : [],
  );
  const block: Block = { kind: 'facts', rows };
  return blockToText(block, style);
}

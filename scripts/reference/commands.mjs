// The lists of docs/commands.md, from the commands themselves.
import { program } from '../../src/cli/program.js';
import { code, item, section, sentence } from './markdown.mjs';

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const nameOf = (command) => `${command.parent === program ? '' : `${nameOf(command.parent)} `}${command.name()}`;
const argumentOf = (argument) => (argument.required ? `<${argument.name()}>` : `[${argument.name()}]`);

function flagItem({ flags, description, argChoices = [], defaultValue }) {
  const choices = argChoices.some((choice) => !description.includes(choice)) ? `<${argChoices.join('|')}>` : '$&';
  return item(flags.replace(/<.*>/, choices), description, defaultValue);
}

/** These mean the same in every command, however each one words it. */
const ALIKE = ['--json', '--yes', '--map', '--full'];

const isSame = (a, b) => a.long === b.long && (ALIKE.includes(a.long) || flagItem(a) === flagItem(b));

/** A flag that several commands share is described once, and then only named. */
export function commandsReference() {
  const commands = leavesOf(program);
  const all = commands.flatMap(({ options }) => options);
  const described = new Map();
  for (const option of all)
    if (!described.has(option.long) && all.filter((other) => isSame(option, other)).length > 1)
      described.set(option.long, option);
  const isShared = (option) => described.has(option.long) && isSame(option, described.get(option.long));
  const sections = commands.map((command) => {
    const shared = command.options.filter(isShared).map(({ long }) => code(long));
    const title = code([nameOf(command), ...command.registeredArguments.map(argumentOf)].join(' '));
    const about = `${sentence(command.description(), title)}${shared.length > 0 ? ` It takes ${shared.join(', ')}.` : ''}`;
    return section(`### ${title}\n\n${about}`, command.options.filter((option) => !isShared(option)).map(flagItem));
  });
  return [
    section('## Flags of every command', program.options.map(flagItem)),
    section('## Shared flags', [...described.values()].map(flagItem)),
    '## Each command',
    ...sections,
  ].join('\n\n');
}

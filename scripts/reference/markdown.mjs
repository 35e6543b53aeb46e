export const code = (text) => `\`${text}\``;

/** @throws if there is no description, so that nothing is listed without one. */
export function sentence(description, name) {
  if (!description) throw new Error(`${name} has no description.`);
  const text = description.replace(/^[a-z](?=[a-z]*[ ,:])/, (letter) => letter.toUpperCase());
  return /[.?]$/.test(text) ? text : `${text}.`;
}

/** One setting or flag, with its default in brackets. */
export function item(name, description, usual) {
  return `- ${code(name)}${usual === undefined ? '' : ` (${code(usual)})`}: ${sentence(description, name)}`;
}

export const section = (heading, items) => [heading, items.join('\n')].filter(Boolean).join('\n\n');

import { messageOf } from '../../core/errors.js';
import { shorten } from '../../core/words.js';
import { Redactor } from '../../http/redact.js';

/** Where an MCP server is, and what it is given. */
export type Address =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { url: string; headers: Record<string, string> };

/** An error with the server's last words, and without anything that it was given as a secret. */
export function explain(error: unknown, stderr: string, address: Address): string {
  const given =
    'url' in address
      ? [...Object.values(address.headers), ...new URL(address.url).searchParams.values()]
      : [...Object.values(address.env), ...address.args.filter((arg) => !/[./]/.test(arg))];
  const redactor = new Redactor();
  for (const value of given) redactor.add(value.replace(/^\w+ |^--[\w-]+=/, ''));
  const said = redactor.text(stderr).trim().slice(-400);
  return shorten(`${redactor.text(messageOf(error))}${said && `. It wrote: ${said}`}`, 700);
}

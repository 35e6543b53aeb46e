import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { mapStrings } from '../core/json.js';
import { isCredentialName } from '../http/redact.js';
import { readText } from '../queries/text.js';
import type { Path } from './issues.js';

export type Env = Record<string, string | undefined>;

const VARIABLE = /\$\{(\w+)\}/g;
const SECRET_PLACES = new Set<PropertyKey>(['headers', 'body', 'params', 'env', 'args']);

/** The process's environment, over the `.env` file in a folder. */
export async function readEnv(folder: string): Promise<Env> {
  const file = join(folder, '.env');
  const set = Object.entries(process.env).filter(([, value]) => value !== '');
  return { ...(existsSync(file) ? parseEnv(await readText(file)) : {}), ...Object.fromEntries(set) };
}

/** Whether what follows `before` in a URL is in its credentials or its parameters. */
function inUrlSecret(before: string, after: string): boolean {
  return before.includes('?') || (/^[\w+]+:\/\/[^/]*$/.test(before) && /^[^/]*@/.test(after));
}

/** Credentials that are written out in a value: under a telling name, or inside a URL. */
function writtenSecrets(text: string, path: Path): string[] {
  if (isCredentialName(String(path.at(-1)))) return [text.replace(/^(bearer|basic|token) +/i, '')];
  if (!/^[\w+]+:\/\//.test(text)) return [];
  const [, user = '', password] = text.match(/^[\w+]+:\/\/([^/?#:]*)(?::([^/?#]*))?@/) ?? [];
  const parameters = [...text.matchAll(/[?&]([^=&]+)=([^&#]*)/g)].flatMap(([, name = '', value = '']) =>
    isCredentialName(name) ? [value] : [],
  );
  return [password ?? user, ...parameters].filter((value) => value !== '' && !value.includes('{{'));
}

export interface Expansion {
  /** With every variable that is set filled in. */
  value: unknown;
  /** As written, except that credentials which were written out are masked. Safe to store. */
  storable: unknown;
  /** With secrets masked and other variables filled in. Only for hashing. */
  secretless: unknown;
  secrets: string[];
  missing: { name: string; path: Path }[];
}

/** Reads `${NAME}` throughout the settings, and works out which values are secrets. */
export function expand(raw: unknown, env: Env): Expansion {
  const secrets = new Set<string>();
  const missing: Expansion['missing'] = [];
  const value = mapStrings(raw, (text, path) => {
    const filled = text.replace(VARIABLE, (written: string, name: string, at: number) => {
      const found = env[name]?.trim();
      if (!found) missing.push({ name, path });
      const inSecretPlace =
        path.some((step) => SECRET_PLACES.has(step)) || inUrlSecret(text.slice(0, at), text.slice(at));
      if (found && (inSecretPlace || isCredentialName(name) || isCredentialName(String(path.at(-1)))))
        secrets.add(found);
      return found || written;
    });
    for (const secret of writtenSecrets(filled, path)) if (!secret.includes('${')) secrets.add(secret);
    return filled;
  });
  const mask = (text: string, path: Path): string =>
    writtenSecrets(text, path).reduce(
      (rest, secret) => (secret && !secret.includes('${') ? rest.replaceAll(secret, '[redacted]') : rest),
      text,
    );
  const hide = (text: string, path: Path): string =>
    [...secrets].reduce(
      (rest, secret) => (secret.length < 8 ? rest : rest.replaceAll(secret, '[redacted]')),
      mask(text, path),
    );
  return {
    value,
    storable: mapStrings(raw, hide),
    secretless: mapStrings(value, hide),
    secrets: [...secrets],
    missing,
  };
}

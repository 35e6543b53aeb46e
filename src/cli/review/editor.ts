import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Lets the user change a text in their own editor. Null if the editor failed. */
export function edited(text: string): string | null {
  const editor = process.env.VISUAL || process.env.EDITOR || (process.platform === 'win32' ? 'notepad' : 'vi');
  const folder = mkdtempSync(join(tmpdir(), 'searchproof-'));
  const file = join(folder, 'text.md');
  try {
    writeFileSync(file, text);
    const { status } = spawnSync(`${editor} "${file}"`, { shell: true, stdio: 'inherit' });
    return status === 0 ? readFileSync(file, 'utf8').trim() : null;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

import type { BlindItem, Rubric } from '../../features/review/types.js';
import { EXIT } from '../exit.js';
import { styleOf } from '../output.js';
import { edited } from './editor.js';
import { Keys } from './keys.js';
import { type Draft, fieldsText, guidelinesText, itemText, keysText } from './screen.js';

type Reply = { does: 'grade'; value: string } | { does: 'skip' | 'undo' | 'stop' };

/** What is on the screen. Flags and corrections go into `draft`. */
interface Screen {
  rubric: Rubric;
  item: BlindItem | undefined;
  draft: Draft;
}

/** Shows items and reads what the grader does with them. */
export class Prompter {
  readonly keys = new Keys();
  /** On a screen the guidelines stand above every item; in a pipe they are printed once. */
  #guidelines = true;

  async ask(screen: Screen, status: string): Promise<Reply> {
    const { rubric, item, draft } = screen;
    for (let notice = ''; ; ) {
      this.#draw(screen, `${status}${notice}`);
      notice = '';
      const key = await this.keys.next();
      if (key === 'interrupt') process.exitCode = EXIT.interrupted;
      if (key === null || key === 'interrupt' || key === 'q') return { does: 'stop' };
      const choice = rubric.choices.find((it) => it.key === key);
      const flag = rubric.flags.find((it) => it.key === key);
      if (this.keys.repeated && (choice || key === ' ' || key === 'u'))
        notice = ' That key came twice in a row, and counted once.';
      else if (key === 'u') return { does: 'undo' };
      else if (!item) continue;
      else if (choice) return { does: 'grade', value: choice.value };
      else if (key === ' ') return { does: 'skip' };
      else if (flag) {
        const { name, values } = flag;
        draft.flags[name] = values[(Math.max(0, values.indexOf(draft.flags[name] ?? '')) + 1) % values.length] ?? '';
      } else if (key === '?') this.#guidelines = !this.#guidelines;
      else if (key === 'e' && rubric.editable) notice = this.#edit(screen);
      else notice = ` The key "${key}" does nothing here.`;
    }
  }

  #edit({ rubric, item, draft }: Screen): string {
    const inUse = item?.fields.find(({ name }) => name === rubric.editable)?.text.trim() ?? '';
    this.keys.listen(false);
    const text = edited(draft.text ?? inUse);
    this.keys.listen(true);
    if (text === null) return ' The editor failed. Set EDITOR to one that works.';
    draft.text = text === inUse ? undefined : text;
    return '';
  }

  #draw({ rubric, item, draft }: Screen, status: string): void {
    const { stdout } = process;
    const style = styleOf(stdout);
    const parts = item
      ? [itemText(item, rubric, draft, style), `${status}\n${keysText(rubric, draft, style)}`]
      : [`${status}\n[u] undo the last   [q] finish`];
    // An item that is taller than the screen pushes its question off the top.
    const tall = stdout.isTTY && parts.join('\n').split('\n').length >= stdout.rows;
    if (item && tall) parts.splice(1, 0, ...fieldsText(item.fields.slice(0, 1), style), '');
    if (item && this.#guidelines) parts.unshift(guidelinesText(rubric, style));
    stdout.write(`${stdout.isTTY ? '\x1b[2J\x1b[H' : '\n'}${parts.join('\n')}\n`);
    this.#guidelines &&= stdout.isTTY === true;
  }
}

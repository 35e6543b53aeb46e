import type { Review } from '../../features/review/desk.js';
import type { BlindItem, Rubric, Sitting } from '../../features/review/types.js';
import { EXIT } from '../exit.js';
import { styleOf } from '../output.js';
import { edited } from './editor.js';
import { Keys } from './keys.js';
import { type Draft, guidelinesText, itemText, keysText } from './screen.js';

type Reply = { does: 'grade'; value: string; draft: Draft } | { does: 'skip' | 'undo' | 'stop' };

/** Shows items and reads what the grader does with them. */
class Prompter {
  readonly keys = new Keys();
  /** On a screen the guidelines stand above every item; in a pipe they are printed once. */
  #guidelines = true;

  constructor(private readonly rubric: Rubric) {}

  async ask(item: BlindItem | undefined, status: string): Promise<Reply> {
    const { choices, flags, editable } = this.rubric;
    const draft: Draft = { flags: {} };
    for (let notice = ''; ; ) {
      this.#draw(item, draft, `${status}${notice}`);
      notice = '';
      const key = await this.keys.next();
      if (key === 'interrupt') process.exitCode = EXIT.interrupted;
      if (key === 'u') return { does: 'undo' };
      if (key === null || key === 'interrupt' || key === 'q') return { does: 'stop' };
      if (!item) continue;
      const choice = choices.find((it) => it.key === key);
      const flag = flags.find((it) => it.key === key);
      if (choice) return { does: 'grade', value: choice.value, draft };
      if (key === ' ') return { does: 'skip' };
      if (flag) {
        const { name, values } = flag;
        draft.flags[name] = values[(Math.max(0, values.indexOf(draft.flags[name] ?? '')) + 1) % values.length] ?? '';
      } else if (key === '?') this.#guidelines = !this.#guidelines;
      else if (key === 'e' && editable) notice = this.#edit(item, draft);
      else notice = ` The key "${key}" does nothing here.`;
    }
  }

  #edit({ fields }: BlindItem, draft: Draft): string {
    const original = fields.find(({ name }) => name === this.rubric.editable)?.text.trim() ?? '';
    this.keys.listen(false);
    const text = edited(draft.text ?? original);
    this.keys.listen(true);
    if (text === null) return ' The editor failed. Set EDITOR to one that works.';
    draft.text = text === original ? undefined : text;
    return '';
  }

  #draw(item: BlindItem | undefined, draft: Draft, status: string): void {
    const { stdout } = process;
    const style = styleOf(stdout);
    const parts = item
      ? [
          ...(this.#guidelines ? [guidelinesText(this.rubric, style)] : []),
          itemText(item, this.rubric, draft, style),
          `${status}\n${keysText(this.rubric, draft, style)}`,
        ]
      : [`${status}\n[u] undo the last   [q] finish`];
    stdout.write(`${stdout.isTTY ? '\x1b[2J\x1b[H' : '\n'}${parts.join('\n')}\n`);
    this.#guidelines &&= stdout.isTTY === true;
  }
}

/** Serves items until `goal` are graded, the pile is empty or the grader stops. Gives how many were graded. */
export async function gradeInTerminal(review: Review, sitting: Sitting, goal: number): Promise<number> {
  const rubric = review.rubric(sitting.kind);
  const prompter = new Prompter(rubric);
  /** What this sitting has stored: true for a grade, false for a skip. */
  const made: boolean[] = [];
  /** Disagreements that were put off. Nothing is stored for them. */
  const putOff = new Set<string>();
  const graded = (): number => made.filter(Boolean).length;
  let [notice, extra] = ['', 0];
  try {
    for (;;) {
      const pile = graded() < goal + extra ? await review.next(sitting, putOff.size + 1) : [];
      const item = pile.find(({ subject }) => !putOff.has(subject));
      const place = item ? `${rubric.name} ${graded() + 1} of ${goal + extra}` : 'that was the last';
      const reply = await prompter.ask(item, `${sitting.grader}: ${place}.${notice}`);
      notice = '';
      if (reply.does === 'stop') return graded();
      if (reply.does === 'undo') {
        const undone = await review.undo(sitting);
        notice = undone ? ' Undone.' : ' There is nothing to undo.';
        if (undone && made.pop() === undefined) extra++;
      } else if (item && reply.does === 'skip' && sitting.pile === 'disagreements') putOff.add(item.subject);
      else if (item) {
        const mark = reply.does === 'grade' ? { value: reply.value, ...reply.draft } : { value: null };
        await review.record(sitting, [{ subject: item.subject, ...mark }]);
        made.push(mark.value !== null);
      }
    }
  } finally {
    prompter.keys.listen(false);
  }
}

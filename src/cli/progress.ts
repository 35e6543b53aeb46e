import { currentWaits } from '../core/waits.js';
import { dollars, shorten } from '../core/words.js';
import type { Progress } from '../engine/controls.js';
import { say } from './output.js';
import { drawingWaits } from './waits.js';

const REDRAW_MS = 100;
const PLAIN_LINE_MS = 5000;
const BAR_WIDTH = 20;
/** The share to be done before the time left is shown. The first trials also pay for starting up. */
const ESTIMATE_AFTER = 0.05;

export function clock(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

/** Shows a command's progress on stderr: redrawn in place on a terminal, as plain lines in a pipe. */
export class ProgressView {
  readonly #live = process.stderr.isTTY === true;
  #startedAt = 0;
  #progress: Progress | undefined;
  #timer: NodeJS.Timeout | undefined;
  #drawn = 0;
  #paused = false;

  update(progress: Progress): void {
    this.#progress = progress;
    if (this.#timer) return;
    drawingWaits(this.#live);
    this.#startedAt = performance.now();
    this.#timer = setInterval(() => this.#draw(), this.#live ? REDRAW_MS : PLAIN_LINE_MS).unref();
  }

  /** Prints a line above the bars. */
  note(text: string): void {
    this.#erase();
    say(text);
  }

  /** Draws nothing while a question waits for its answer. */
  async paused<T>(ask: () => Promise<T>): Promise<T> {
    this.#erase();
    this.#paused = true;
    return ask().finally(() => {
      this.#paused = false;
    });
  }

  close(): void {
    clearInterval(this.#timer);
    drawingWaits(false);
    this.#draw();
    if (this.#progress) say('');
    this.#progress = undefined;
  }

  #erase(): void {
    if (this.#drawn > 0) process.stderr.write(`\x1b[${this.#drawn}F\x1b[J`);
    this.#drawn = 0;
  }

  #draw(): void {
    if (!this.#progress || this.#paused) return;
    const { providers, spentUsd } = this.#progress;
    const elapsed = performance.now() - this.#startedAt;
    const nameWidth = Math.min(24, Math.max(...providers.map(({ name }) => name.length)));
    const lines = providers.map(({ name, done, errors, total }) => {
      const filled = total === 0 ? BAR_WIDTH : Math.floor((done / total) * BAR_WIDTH);
      const label = this.#live
        ? `${shorten(name, nameWidth).padEnd(nameWidth)} ${'█'.repeat(filled).padEnd(BAR_WIDTH, '·')}`
        : name;
      const left =
        done >= Math.max(1, total * ESTIMATE_AFTER) && done < total
          ? `, ${clock((elapsed / done) * (total - done))} left`
          : '';
      return `${label} ${done}/${total}${errors > 0 ? `, ${errors} failed` : ''}${left}`;
    });
    lines.push(`${clock(elapsed)}, ${dollars(spentUsd)} spent at known prices`);
    lines.push(...currentWaits().map((what) => `waiting for ${what}`));
    if (!this.#live) {
      say(lines.join(' | '));
      return;
    }
    const fitted = lines
      .slice(-Math.max(2, (process.stderr.rows || 24) - 1))
      .map((line) => line.slice(0, (process.stderr.columns || 80) - 1));
    this.note(fitted.join('\n'));
    this.#drawn = fitted.length;
  }
}

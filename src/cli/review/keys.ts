import { on } from 'node:events';
import { emitKeypressEvents } from 'node:readline';

/** Nobody reads an item in less. It is also about as long as a held key waits before it repeats. */
const REPEAT_MS = 500;

/** Single keys from stdin, typed or piped. They end with the input, or at Ctrl-D. */
export class Keys {
  readonly #presses: AsyncIterator<unknown[]>;
  #last: unknown;
  /** The key that `next` gave was the last one again, too soon after the screen was drawn. Piped keys never are. */
  repeated = false;

  constructor(private readonly input: NodeJS.ReadStream = process.stdin) {
    emitKeypressEvents(input);
    this.#presses = on(input, 'keypress', { close: ['end'] });
    this.listen(true);
  }

  /** Takes the terminal, or gives it back. */
  listen(listening: boolean): void {
    if (this.input.isTTY) this.input.setRawMode(listening);
    if (listening) this.input.resume();
    else this.input.pause();
  }

  /** A character, `interrupt` for Ctrl-C, or null at the end. Line ends and keys such as arrows are passed over. */
  async next(): Promise<string | null> {
    const drawnAt = performance.now();
    for (;;) {
      const press = await this.#presses.next();
      if (press.done) return null;
      const [text] = press.value;
      this.repeated = this.input.isTTY === true && text === this.#last && performance.now() - drawnAt < REPEAT_MS;
      this.#last = text;
      if (text === '\x03') return 'interrupt';
      if (text === '\x04') return null;
      if (typeof text === 'string' && /^\P{Cc}$/u.test(text)) return text.toLowerCase();
    }
  }
}

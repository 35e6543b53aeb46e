import { on } from 'node:events';
import { emitKeypressEvents } from 'node:readline';

/** Single keys from stdin, typed or piped. They end with the input, or at Ctrl-D. */
export class Keys {
  readonly #presses: AsyncIterator<unknown[]>;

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
    for (;;) {
      const press = await this.#presses.next();
      if (press.done) return null;
      const [text] = press.value;
      if (text === '\x03') return 'interrupt';
      if (text === '\x04') return null;
      if (typeof text === 'string' && /^\P{Cc}$/u.test(text)) return text.toLowerCase();
    }
  }
}

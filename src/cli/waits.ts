import { currentWaits } from '../core/waits.js';
import { say } from './output.js';

const LOOK_MS = 250;
const REPEAT_MS = 30_000;

let drawnElsewhere = false;

/** While progress is redrawn in place, it shows the waits itself. */
export function drawingWaits(drawing: boolean): void {
  drawnElsewhere = drawing;
}

/** From now on, says on stderr what the command waits for, whenever it does. */
export function explainWaits(): void {
  const saidAt = new Map<string, number>();
  setInterval(() => {
    for (const what of drawnElsewhere ? [] : currentWaits()) {
      if (Date.now() - (saidAt.get(what) ?? 0) < REPEAT_MS) continue;
      saidAt.set(what, Date.now());
      say(`Waiting for ${what}.`);
    }
  }, LOOK_MS).unref();
}

import { setFlagsFromString } from 'node:v8';
import type { Plan } from '../engine/plan.js';

/** From this many trials on, memory matters more than the time that collecting it takes. */
const LONG_RUN = 5000;

/** Suits V8 to a run. Call it once the modules are loaded, since a changed flag makes Node compile its own again. */
export function tuneEngine({ trials, most }: Plan): void {
  // Optimising undici's WebAssembly parser costs more than it ever saves on replies of this size.
  for (const flag of ['--liftoff-only', '--no-wasm-dynamic-tiering', '--no-wasm-tier-up']) setFlagsFromString(flag);
  // Node 20 optimises so early that its compiler takes a fifth of a short run's time. Later ones lack the flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=400000');
  // A plan with a range is an agent's, and a few long conversations make as much garbage as a long run.
  if (trials < LONG_RUN && !most) return;
  // Left alone, the heap grows to four times what is in use, and newer Nodes give young objects tens of megabytes more.
  for (const flag of ['--heap-growing-percent=20', '--semi-space-growth-factor=1']) setFlagsFromString(flag);
}

import { setFlagsFromString } from 'node:v8';

/** Suits V8 to a run. Call it once the modules are loaded, since a changed flag makes Node compile its own again. */
export function tuneEngine(): void {
  // Optimising undici's WebAssembly parser costs more than it ever saves on replies of this size.
  setFlagsFromString('--liftoff-only');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
  // Left alone, the heap grows to four times what is in use. A short command is quicker that way, but a long one is too large.
  setTimeout(() => setFlagsFromString('--heap-growing-percent=40'), 3000).unref();
}

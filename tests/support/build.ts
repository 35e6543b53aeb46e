import { execFileSync } from 'node:child_process';

/** Tests drive the built CLI, and threads start from dist/. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}

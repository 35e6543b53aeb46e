import { hasProse } from './support/prose.mjs';
import { verdict, withRig } from './support/rig.mjs';

const QUERIES = Number(process.env.BENCH_QUERIES ?? 3000);

/** How the memory of `verify` grows with ten times the replies, each 200 KB of real prose. */
export default () =>
  withRig(async ({ url, setUp, cli, cliWithPeak }) => {
    if (!hasProse) return console.log('  Skipped for want of the public test data.');
    const peakOf = async (n) => {
      setUp(n, [url(0, 'a-200kb')]);
      await cli('run');
      await cli('export', '--format', 'bundle', '-o', `bundle${n}`);
      return (await cliWithPeak('verify', `bundle${n}`)).peakMb;
    };
    const [small, large] = [await peakOf(QUERIES / 10), await peakOf(QUERIES)];
    const peaks = `${large.toFixed(0)} MB against ${small.toFixed(0)} MB.`;
    verdict(`peak memory, ${QUERIES} queries over a tenth of them`, large / small, { most: 1.5 }, peaks);
  });

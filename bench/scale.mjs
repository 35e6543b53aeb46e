import { verdict, withRig } from './support/rig.mjs';

/** How time and memory grow with ten times the trials. */
export default () =>
  withRig(async ({ url, setUp, cliWithPeak }) => {
    const runOf = (n) => {
      setUp(
        n,
        ['a', 'b', 'c'].map((name) => url(0, name)),
      );
      return cliWithPeak('run');
    };
    const [small, large] = [await runOf(1000), await runOf(10_000)];
    const report = await cliWithPeak('report');
    const exported = await cliWithPeak('export', '-o', 'trials.jsonl');
    const against = (a, b, unit) => `${a.toFixed(0)} ${unit} against ${b.toFixed(0)} ${unit}.`;
    verdict('time of 30,000 trials over 3,000', large.ms / small.ms, { most: 10 }, against(large.ms, small.ms, 'ms'));
    verdict(
      'peak memory of the same',
      large.peakMb / small.peakMb,
      { most: 1.5 },
      against(large.peakMb, small.peakMb, 'MB'),
    );
    verdict('report over run, at 30,000', report.ms / large.ms, { most: 0.25 }, against(report.ms, large.ms, 'ms'));
    console.log(`  export of 30,000 trials: ${exported.ms.toFixed(0)} ms, peak ${exported.peakMb.toFixed(0)} MB.`);
  });

import { median, verdict, withRig } from './support/rig.mjs';

/** The whole retrieval job, from start to report, beside a script that only fetches and appends. */
export default () =>
  withRig(async ({ url, setUp, cli, bare }) => {
    const urls = ['a', 'b', 'c'].map((name) => url(0, name));
    const [ours, theirs] = [[], []];
    for (let round = 0; round < 5; round++) {
      setUp(1000, urls);
      theirs.push((await bare(8, urls)).ms);
      ours.push((await cli('run')).ms);
    }
    const [a, b] = [median(ours), median(theirs)];
    verdict(
      '3 × 1,000 trials over the bare script',
      a / b,
      { most: 1 },
      `${a.toFixed(0)} ms against ${b.toFixed(0)} ms, medians of 5.`,
    );
  });

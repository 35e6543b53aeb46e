import { pairedRounds, verdict, withRig } from './support/rig.mjs';

/** The whole retrieval job, from start to report, beside a script that only fetches and appends. */
export default () =>
  withRig(async ({ url, setUp, cli, bare }) => {
    const urls = ['a', 'b', 'c'].map((name) => url(0, name));
    const { ratio, against } = await pairedRounds(15, async () => {
      setUp(1000, urls);
      return { base: (await bare(8, urls)).ms, ours: (await cli('run')).ms };
    });
    verdict('3 × 1,000 trials over the bare script', ratio, { most: 1.15 }, against('ms', 0));
  });

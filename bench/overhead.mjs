import { median, verdict, withRig } from './support/rig.mjs';

const ROUNDS = 15;

/** The whole retrieval job, from start to report, beside a script that only fetches and appends. */
export default () =>
  withRig(async ({ url, setUp, cli, bare }) => {
    const urls = ['a', 'b', 'c'].map((name) => url(0, name));
    const [ours, theirs] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      setUp(1000, urls);
      theirs.push((await bare(8, urls)).ms);
      ours.push((await cli('run')).ms);
    }
    const [a, b] = [median(ours), median(theirs)];
    verdict(
      '3 × 1,000 trials over the bare script',
      // A machine's pace drifts, so each job is set against the script that ran just before it.
      median(ours.map((ms, round) => ms / theirs[round])),
      { most: 1 },
      `${a.toFixed(0)} ms against ${b.toFixed(0)} ms, medians of ${ROUNDS}.`,
    );
  });

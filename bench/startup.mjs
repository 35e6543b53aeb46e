import { median, verdict, withRig } from './support/rig.mjs';

export default () =>
  withRig(async ({ node, cli }) => {
    const [ours, theirs] = [[], []];
    for (let round = 0; round < 15; round++) {
      theirs.push((await node('-e', '0')).ms);
      ours.push((await cli('--help')).ms);
    }
    const [a, b] = [median(ours), median(theirs)];
    verdict(
      '--help over node -e 0',
      a / b,
      { most: 3 },
      `${a.toFixed(0)} ms against ${b.toFixed(0)} ms, medians of 15.`,
    );
  });

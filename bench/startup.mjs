import { pairedRounds, verdict, withRig } from './support/rig.mjs';

export default () =>
  withRig(async ({ node, cli }) => {
    const { ratio, against } = await pairedRounds(15, async () => ({
      base: (await node('-e', '0')).ms,
      ours: (await cli('--help')).ms,
    }));
    verdict('--help over node -e 0', ratio, { most: 3 }, against('ms', 0));
  });

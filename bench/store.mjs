import { statSync } from 'node:fs';
import { join } from 'node:path';
import { hasProse } from './support/prose.mjs';
import { verdict, withRig } from './support/rig.mjs';

const megabytes = (a, b) => `${(a / 1e6).toFixed(1)} MB against ${(b / 1e6).toFixed(1)} MB.`;

/** The space that replies of real prose take in the store, and the memory that verifying them takes. */
export default () =>
  withRig(async ({ folder, url, setUp, cli, cliWithPeak, model }) => {
    if (!hasProse) return console.log('  Skipped for want of the public test data.');
    const size = () => statSync(join(folder, '.searchproof/store.db')).size;
    const replyBytes = async (address) => (await (await fetch(`${address}?q=1`)).arrayBuffer()).byteLength;
    const judge = model(0, 'judge', 8);

    const short = url(0, 'a-40kb');
    setUp(20, [short], { protocol: 'agent', max_tool_calls: 25, models: { answer: model(0, 'agent-25', 8), judge } });
    await cli('run');
    const searched = 20 * 25 * (await replyBytes(short));
    verdict(
      'tasks of 25 turns, over their search replies',
      size() / searched,
      { most: 3 },
      megabytes(size(), searched),
    );

    const long = url(0, 'a-200kb');
    const lookUp = async (n) => {
      setUp(n, [long], { protocol: 'lookup', models: { answer: model(0, 'answerer', 8), judge } });
      const { run } = JSON.parse((await cli('run', '--json')).stdout);
      await cli('export', '--format', 'bundle', '-o', `bundle${n}`);
      return { id: run.id, peakMb: (await cliWithPeak('verify', `bundle${n}`)).peakMb };
    };
    const small = await lookUp(300);
    const [first, replies] = [size(), 300 * (await replyBytes(long))];
    verdict('a lookup store, over its replies', first / replies, { most: 1 }, megabytes(first, replies));
    await cli('rescore');
    verdict('what a rescore adds', size() / first - 1, { most: 0.05 }, megabytes(size(), first));
    await cli('runs', 'remove', small.id);
    console.log(`  With the run removed: ${megabytes(size(), first)}`);

    const large = await lookUp(3000);
    const peaks = `${large.peakMb.toFixed(0)} MB against ${small.peakMb.toFixed(0)} MB.`;
    verdict('peak memory of verify, 3,000 queries over 300', large.peakMb / small.peakMb, { most: 1.5 }, peaks);
  });

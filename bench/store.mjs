import { statSync } from 'node:fs';
import { join } from 'node:path';
import { hasProse } from './support/prose.mjs';
import { verdict, withRig } from './support/rig.mjs';

const megabytes = (a, b) => `${(a / 1e6).toFixed(1)} MB against ${(b / 1e6).toFixed(1)} MB.`;

/** The space that replies of real prose take in the store. */
export default () =>
  withRig(async ({ folder, url, setUp, cli, model }) => {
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
    setUp(300, [long], { protocol: 'lookup', models: { answer: model(0, 'answerer', 8), judge } });
    await cli('run');
    const [first, replies] = [size(), 300 * (await replyBytes(long))];
    verdict('a lookup store, over its replies', first / replies, { most: 1 }, megabytes(first, replies));
    await cli('rescore');
    verdict('what a rescore adds', size() / first - 1, { most: 0.05 }, megabytes(size(), first));
    await cli('runs', 'remove', 'latest');
    console.log(`  With the run removed: ${megabytes(size(), first)}`);
  });

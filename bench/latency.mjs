import { verdict, withRig } from './support/rig.mjs';

/** The p50 that we report for a 200 ms server, beside the bare script's, also while we have other work to do. */
export default () =>
  withRig(async ({ url, setUp, cli, bare, model }) => {
    const urls = [url(200, 'a')];
    const models = { answer: model(200, 'answerer', 32), judge: model(200, 'judge', 32) };
    const loads = {
      'retrieval alone': {},
      'with models and pages': {
        protocol: 'lookup',
        models,
        check_citations: true,
        pages: { allow_hosts: ['127.0.0.1'] },
      },
    };
    for (const [name, settings] of Object.entries(loads)) {
      setUp(480, urls, { concurrency: 32, ...settings });
      const theirs = Number((await bare(32, urls)).stdout);
      const ours = JSON.parse((await cli('run', '--json')).stdout).providers[0].metrics.latency_p50_ms.value;
      verdict(
        `p50 off the script's, ${name}`,
        Math.abs(ours / theirs - 1),
        { most: 0.01 },
        `${ours.toFixed(1)} ms against ${theirs.toFixed(1)} ms.`,
      );
    }
  });

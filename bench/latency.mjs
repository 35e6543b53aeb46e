import { pairedRounds, verdict, withRig } from './support/rig.mjs';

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
      const { ratio, against } = await pairedRounds(3, async () => {
        setUp(480, urls, { concurrency: 32, ...settings });
        return {
          base: Number((await bare(32, urls)).stdout),
          ours: JSON.parse((await cli('run', '--json')).stdout).providers[0].metrics.latency_p50_ms.value,
        };
      });
      verdict(`p50 off the script's, ${name}`, Math.abs(ratio - 1), { most: 0.01 }, against('ms'));
    }
  });

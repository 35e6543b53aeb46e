// How often equal providers are told apart on related or weighted queries. The figures are the same on every machine.
import { loadSimulation } from './support/simulation.mjs';

const WORLDS = {
  '10 equal clusters': { clusters: 10 },
  '10 uneven clusters': { clusters: 10, uneven: true },
  '30 uneven clusters': { clusters: 30, uneven: true },
  '10 clusters, with weights': { clusters: 10, zipf: true },
  'weights alone': { clusters: 200, zipf: true },
};

const percent = (share) => `${(share * 100).toFixed(1)}%`;

export default async function clusters() {
  const { equalProviders } = await loadSimulation('report/related.ts');
  for (const [name, world] of Object.entries(WORLDS)) {
    for (const stopsEarly of [false, true]) {
      const { winner, settled, covered } = equalProviders(world, stopsEarly ? 300 : 500, stopsEarly);
      console.log(
        `  ${name}${stopsEarly ? ', stopping early' : ''}: a winner in ${percent(winner)}, the dearer settled in ${percent(settled)}, coverage ${percent(covered)}`,
      );
    }
  }
}

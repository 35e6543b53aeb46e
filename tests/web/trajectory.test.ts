import { expect, it } from 'vitest';
import { calling } from '../features/agent/support.js';
import { accessibilityFaults, describeInBrowser, startApp } from '../support/browser.js';
import { serveModel } from '../support/model.js';
import { reader } from '../support/model-run.js';
import { numberedQueries, numberOf, results } from '../support/server.js';
import { scene } from './scene.js';

describeInBrowser("an agent's trajectory", (visit) => {
  it('shows two providers turn beside turn, with tokens, cost and where the answer first appeared', async () => {
    const llm = await serveModel((turn) =>
      turn.toolResults.length < 3
        ? calling('search', { objective: `part ${turn.toolResults.length + 1}` })
        : reader(turn),
    );
    const from = { '/early': 1, '/late': 3, '/never': 9 };
    const folder = await scene({
      queries: numberedQueries(1),
      names: ['early', 'late', 'never'],
      find: (request) => results(0, numberOf(request) >= from[request.path]),
      settings: {
        protocol: 'agent',
        models: { answer: llm.model('writer', { usd_per_1m_input: 100, usd_per_1m_output: 1000 }) },
      },
    });
    await folder.run();
    const page = await visit(`${(await startApp(folder)).url}/runs/latest/query?id=q0`);
    const trajectory = page.getByRole('region', { name: 'Trajectory' });
    await trajectory.waitFor();
    const marked = async () =>
      (await trajectory.locator('td').allInnerTexts()).flatMap((text, at) =>
        text.includes('first appeared') ? at : [],
      );
    expect(await marked()).toEqual([0, 5]);
    expect(await trajectory.locator('td').first().innerText()).toMatch(
      /100 tokens in, 10 out · \$0\.02.*\$0\.005.*part 1.*It is answer0/s,
    );
    expect(await accessibilityFaults(page)).toEqual([]);
    await trajectory.getByLabel('Right').selectOption('never');
    await trajectory.getByText('no result held the answer').waitFor();
    expect(await marked()).toEqual([0]);
  });
});

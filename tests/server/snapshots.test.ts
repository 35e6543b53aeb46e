import { describe, expect, it, vi } from 'vitest';
import { Snapshots } from '../../src/server/snapshots.js';
import { changing } from '../features/history/support.js';

describe("the server's memory of a run", () => {
  it('keeps a report, but not a failure to make one', async () => {
    const folder = await changing({ alpha: () => true });
    await folder.run();
    await folder.inStore(async (store, run) => {
      const snapshot = await new Snapshots(store).of(run);
      vi.spyOn(store.exchanges, 'totals').mockRejectedValueOnce(new Error('The connection was lost.'));
      await expect(snapshot.report()).rejects.toThrow('The connection was lost.');
      const report = await snapshot.report();
      expect(report.run.complete).toBe(true);
      expect(await snapshot.report()).toBe(report);
    });
  });
});

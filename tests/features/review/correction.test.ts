import { describe, expect, it } from 'vitest';
import { providerIn } from '../../support/project.js';
import { codesOf, study } from './study.js';

const ann = { grader: 'ann' };
const corrected = (report, name) => providerIn(report, name).metrics.accuracy_corrected;

describe('corrected accuracy', () => {
  it("waits for enough random labels, then overturns the judge's winner", async () => {
    const run = await study(300);
    expect(run.first.verdicts[0].pick).toBe('literal');
    expect(codesOf(run.first)).toContain('judge_unchecked');
    expect((await run.cli(['report', '--full'])).stdout).not.toContain('Too few random labels');

    await run.grade(ann, 40);
    const early = await run.report();
    const { labels_needed, verdicts } = early.people.correction;
    expect([corrected(early, 'literal').value, verdicts[0].survives]).toEqual([null, null]);
    expect((await run.cli(['report', '--full'])).stdout).toContain(`${labels_needed} more are needed`);

    await run.grade(ann, labels_needed - 1);
    expect((await run.report()).people.correction.labels_needed).toBe(1);
    await run.grade(ann, 1);
    const report = await run.report();
    expect(corrected(report, 'literal').value).toBeCloseTo(0.6, 10);
    expect(corrected(report, 'wordy').value).toBeCloseTo(1, 10);
    expect(corrected(report, 'wordy').low).toBeLessThan(0.97);
    expect(report.people.correction).toMatchObject({
      pairs: [{ winner: 'wordy' }],
      verdicts: [{ pick: 'wordy', survives: true }],
    });
    expect(providerIn(report, 'wordy').metrics.accuracy.value).toBeLessThan(0.6);
    expect(report.verdicts).toMatchObject([{ pick: 'wordy', corrected: true, status: 'settled' }]);
    expect(report.verdicts[0].reason).toContain('corrected accuracy 100.0%');
  });

  it('counts repeats once, and gives a later provider no credit for the answers that it shares', async () => {
    const run = await study(100, { repeats: 2 });
    await run.grade(ann, 150);
    const before = await run.report();
    expect(corrected(before, 'literal').high - corrected(before, 'literal').low).toBeGreaterThan(0.18);

    run.write('searchproof.yaml', run.settingsFor('literal', 'wordy', 'late'));
    const after = await run.json(['run', '--yes', '--continue', run.first.run.id]);
    expect(corrected(after, 'literal')).toEqual(corrected(before, 'literal'));
    expect(corrected(after, 'late').value).toBeNull();

    await run.grade(ann, after.people.correction.labels_needed);
    expect(corrected(await run.report(), 'late').value).toBeCloseTo(0.6, 10);
  });
});

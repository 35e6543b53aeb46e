import { afterEach, describe, expect, it, vi } from 'vitest';
import { readDate } from '../../src/core/dates/read.js';
import { joinFragments, plainText } from '../../src/providers/text.js';

describe('an excerpt', () => {
  it.each([
    ['html', 'It&#x27;s <strong>AT&amp;T</strong>&nbsp;Inc', "It's AT&T Inc"],
    ['html', 'one<br/>two<script>x()</script>', 'one\ntwo'],
    ['html', 'Use &lt;b&gt; or &amp;lt;', 'Use <b> or &lt;'],
    ['html', 'vector<int> if a <b and c> d; R&D; C:\\.git', 'vector<int> if a <b and c> d; R&D; C:\\.git'],
    ['markdown', 'for $1\\.28 billion \\(cash\\) \\<b\\>', 'for $1.28 billion (cash) <b>'],
    ['markdown', 'C:\\temp and `a\\.b <b>`', 'C:\\temp and `a\\.b <b>`'],
  ])('in %s, %s, becomes text', (markup, marked, text) => {
    expect(plainText(marked, markup)).toBe(text);
  });

  it('joins its fragments once each', () => {
    expect(joinFragments(['<b>One</b>', ['One', 'Two'], null, ''], 'html')).toBe('One\nTwo');
  });
});

describe.each(['UTC', 'Pacific/Kiritimati', 'America/Los_Angeles'])('a date, read in %s', (zone) => {
  afterEach(() => vi.unstubAllEnvs());
  it('is the same moment', () => {
    vi.stubEnv('TZ', zone);
    const spellings = [
      ['2026-08-04', '2026-08-04'],
      ['2026-08-04T16:17:37', '2026-08-04T16:17:37.000Z'],
      ['2026-08-04 16:17:37', '2026-08-04T16:17:37.000Z'],
      ['2026-08-04T16:17:37+02:00', '2026-08-04T14:17:37.000Z'],
      ['Tue, 11 Mar 2025 17:00:00 GMT', '2025-03-11T17:00:00.000Z'],
      ['Tue, 11 Mar 2025 17:00:00 EST', '2025-03-11T22:00:00.000Z'],
      ['May 23, 2024', '2024-05-23T00:00:00.000Z'],
      ['2 weeks ago', '2026-01-01T00:00:00.000Z'],
      ['an hour ago', '2026-01-14T23:00:00.000Z'],
      [1700000000, '2023-11-14T22:13:20.000Z'],
      ['Today', '2026-01-15T00:00:00.000Z'],
      ...['0001-01-01T00:00:00', '1970-01-01T00:00:00.000Z'].map((unset) => [unset, null]),
      ...['Issue 2024', '2026-13-45', 'N/A', '', 0, null, {}].map((junk) => [junk, null]),
    ];
    const askedAt = Date.UTC(2026, 0, 15);
    expect(spellings.map(([value]) => [value, readDate(value, askedAt)])).toEqual(spellings);
  });
});

import { describe, expect, it } from 'vitest';
import { citedHits, withoutAddresses } from '../../src/judges/cited.js';

const [A, B] = ['https://a.example/x', 'https://b.example/y_(z)'];
const hits = [A, B].map((url) => ({ url, title: '', text: '', date: null }));

describe('an address in an answer', () => {
  it.each([`See ${A}[1] and ${B}[2].`, `See [one](${A}),[two](${B}).`, `见（${A}）和（${B}）两页`])(
    'ends where a marker, a link or a bracket follows it: %s',
    (answer) => expect(citedHits(answer, hits)).toEqual(hits),
  );

  it.each([`[Source](${A}):[Lyon](${B})`, `答案（${A}）是Lyon`])('takes no words with it: %s', (answer) => {
    expect(withoutAddresses(answer)).toContain('Lyon');
  });
});

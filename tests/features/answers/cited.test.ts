import { describe, expect, it } from 'vitest';
import { citedHits, withoutAddresses } from '../../../src/features/answers/cited.js';

const [A, B] = ['https://a.example/x', 'https://b.example/y_(z)'];
const hits = [A, B].map((url) => ({ url, title: '', text: '', date: null }));

describe('an address in an answer', () => {
  it.each([
    `See ${A}[1] and ${B}[2].`,
    `See [one](${A}),[two](${B}).`,
    `见（${A}）和（${B}）两页`,
    `${A}（说明）和${B}（附录）`,
  ])('ends where a marker, a link or a bracket follows it: %s', (answer) =>
    expect(citedHits(answer, hits)).toEqual(hits),
  );

  it.each([
    'https://a.example/资料（令和6年）.pdf',
    'https://a.example/资料（令和6年）概要.pdf',
    'https://a.example/item/长城（工程）/14251',
    'https://a.example/x（工程）',
    'https://a.example/x?filter[year]=2020&tags[]=a',
  ])('keeps brackets that belong to it: %s', (url) => {
    const hit = { ...hits[0], url };
    for (const answer of [`See ${url}.`, `见（${url}）`, `${url}[1]`, `[it](${url})`])
      expect(citedHits(answer, [...hits, hit]), answer).toEqual([hit]);
  });

  it('is removed whole, with the brackets in its path', () => {
    expect(withoutAddresses('见 https://a.example/item/长城（Lyon）/14251').trim()).toBe('见');
  });

  it.each([`${A}（是Lyon）`, `[Source](${A}):[Lyon](${B})`, `答案（${A}）是Lyon`])(
    'takes no words with it: %s',
    (answer) => {
      expect(withoutAddresses(answer)).toContain('Lyon');
    },
  );
});

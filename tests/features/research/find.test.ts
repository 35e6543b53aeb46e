import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findClaims } from '../../../src/features/research/citations/claims.js';
import { domainOf } from '../../../src/features/research/citations/domains.js';
import { danglingLabels, diversity } from '../../../src/features/research/citations/figures.js';
import { findCitations } from '../../../src/features/research/citations/find.js';
import { readReportFile } from '../../../src/providers/research/saved-file.js';
import { htmlToMarkdown } from '../../../src/providers/research/saved-html.js';
import { draftIn } from '../../../src/providers/research/saved-reply.js';
import { describeWithData, sharedData } from '../../support/needs.js';

const [A, B] = ['https://a.example/x', 'https://b.example/y_(z)'];
const LIST = `\n\n## References\n1. First. ${A}\n2. Second: ${B}.\n`;

function claimsIn(text, more = {}) {
  const cited = findCitations({ text, ...more });
  return findClaims(cited).map((claim) => [claim.text, ...claim.pages.map((page) => cited.pages[page].url)]);
}

describe('citation styles', () => {
  it.each([
    ['numbers', `Cats purr [1]. Dogs bark [2].${LIST}`],
    ['numbers after the stop', `Cats purr.[1] Dogs bark. [2]${LIST}`],
    ['escaped numbers', `Cats purr\\[1\\]. Dogs bark[[2]](#ref2).${LIST}`],
    ['prefixed numbers', `Cats purr [cite: 1]. Dogs bark [web:2].${LIST}`],
    ['lenticular brackets', `Cats purr【1†L3-L9】. Dogs bark【2】.${LIST}`],
    ['bare digits', `Cats purr.1 Dogs bark.2${LIST}`],
    [
      'a list of titles before the list of links',
      `Cats purr [1]. Dogs bark [2].\n\nBibliography\n1. First\n2. Second${LIST}`,
    ],
    ['wrapped lines', `Cats\r\npurr [1]. Dogs bark\n[2].${LIST}`],
    ['a list that Markdown numbers', `Cats purr [1]. Dogs bark [2].\n\n# Sources\n1. ${A}\n1. ${B}`],
    ['superscripts', `Cats purr.¹ Dogs bark.²${LIST}`],
    ['sup tags', `Cats purr<sup>1</sup>. Dogs bark<sup>[2]</sup>.${LIST}`],
    ['parentheses', `Cats purr (1). Dogs bark (2).${LIST}`],
    ['footnotes', `Cats purr[^cat]. Dogs bark[^2].\n\n[^cat]: ${A}\n[^2]: [Second](${B})`],
    ['reference links', `[Cats purr][c]. [Dogs bark][2].\n\n[c]: ${A}\n[2]: <${B}> "Second"`],
    [
      'reference links with words for keys',
      `[Cats purr][cat study]. [Dogs bark][].\n\n[cat study]: ${A}\n[dogs bark]: ${B}`,
    ],
    ['reference links in asides', `Cats purr. ([Alpha][1]) Dogs bark ([Beta][2]).\n\n[1]: ${A} "A"\n[2]: ${B} "B"`],
    ['carets', `Cats purr^1^. Dogs bark^[2]^.${LIST}`],
    ['raised numbers in the list too', `Cats purr¹. Dogs bark².\n\n¹ ${A}\n² ${B}`],
    ['sources by name', `Cats purr [Source 1]. Dogs bark [Source 2].\n\nSources:\n- Source 1: ${A}\n- Source 2: ${B}`],
    ['a list with bullets', `Cats purr [1]. Dogs bark [2].\n\nSources:\n- ${A}\n- ${B}`],
    ['a list with dashes', `Cats purr **[1]**. Dogs bark [ 2 ].\n\nCitations:\n1 - ${A}\n2 - ${B}`],
    ['a numbered list on one line', `Cats purr [1]. Dogs bark [2].\n\nSources: 1. ${A} 2. ${B}`],
    [
      'anchors',
      `Cats purr [1](#a). Dogs bark<sup><a href="#b">2</a></sup>.\n\n# References\n<a id="a"></a>[1] ${A}\n<a id="b"></a>[2] ${B}`,
    ],
    ['links in asides', `Cats purr ([a.example](${A}#:~:text=purr)). Dogs bark. ([[1] B](${B}))`],
    ['links as words', `[Cats](${A}) purr. Dogs <a href="${B}">bark</a>.`],
    ['bare addresses', `Cats purr (${A}). Dogs bark. ${B}`],
    ['a list with no heading', `Cats purr [1]. Dogs bark [2].\n\n1. ${A}\n2. ${B}`],
    ['a list on one line', `Cats purr [1]. Dogs bark [2].\n\nSources: [1] ${A} [2] ${B}`],
    ['addresses on the next line', `Cats purr [1]. Dogs bark [2].\r\n\r\n[1] First\r\n${A}\r\n[2] Second\r\n${B}`],
    [
      'a table of sources',
      `Cats purr [1]. Dogs bark [2].\n\n**Quellen**\n| # | URL |\n|---|---|\n| 1 | ${A} |\n| 2 | ${B} |`,
    ],
    [
      'a list for each section',
      `Cats purr [1].\n\n### Sources\n1. ${A}\n\n## Dogs\nDogs bark [1].\n\n### Sources\n1. ${B}`,
    ],
    [
      'authors and years',
      `Cats purr (Lind, 2020). Dogs bark (Berg et al., 2021).\n\nReferences\nLind, A. (2020). ${A}\nBerg, B. (2021). ${B}`,
    ],
    [
      'HTML',
      htmlToMarkdown(
        `<p>Cats purr.<sup><a href="#1">1</a></sup> Dogs bark.<sup>2</sup></p><h2>Sources</h2><ol><li><p><a href="${A}">A</a></p><li>${B}</ol>`,
      ),
    ],
  ])('ties each claim to its page: %s', (_, text) => {
    expect(claimsIn(text)).toEqual([
      ['Cats purr.', A],
      ['Dogs bark.', B],
    ]);
  });

  it('reads ranges, and reports the numbers that point nowhere', () => {
    const cited = findCitations({ text: `Cats purr [1-3]. Dogs bark [2, 7].${LIST}` });
    expect(cited.marks.map(({ page }) => page)).toEqual([0, 1, null, 1, null]);
    expect(danglingLabels(cited)).toEqual(['3', '7']);
  });

  it.each(['[1]–[3]', '¹⁻³', '[1, 2 and 3]'])('reads %s as three markers', (marker) => {
    expect(findCitations({ text: `Cats purr${marker}.${LIST}` }).marks.map(({ label }) => label)).toEqual([
      '1',
      '2',
      '3',
    ]);
  });

  it('tells a raised marker from a power', () => {
    const text = `It grew in 2020¹. It has 5 m² and 10² cats in all. It is in the US².${LIST}`;
    expect(claimsIn(text).map(([, url]) => url)).toEqual([A, undefined, B]);
  });

  it.each([
    [`_${A}_`, A],
    [`${A}—and more`, A],
    [`${A}، ثم`, A],
    [`见${A}.html获取详情`, `${A}.html`],
    [`${A}?f[0]=a&g[x]=1.`, `${A}?f[0]=a&g[x]=1`],
    [`(${A},${B})`, A, B],
    [`[a](${A}_(b_(c)) 'title')`, `${A}_(b_(c))`],
    [`[a](${A}/annual report.pdf)`, `${A}/annual%20report.pdf`],
    ['www.a.example/x.', 'https://www.a.example/x'],
    [`![logo][l]\n\n[l]: ${A}.png`],
  ])('finds where the address ends in %s', (text, ...urls) => {
    expect(findCitations({ text }).pages.map(({ url }) => url)).toEqual(urls);
  });

  it('takes a line that opens with a bracket for prose, unless it is a key', () => {
    const text = `- [x] Cats purr a lot ${A}\n\n[Update] Dogs bark a lot ${B}`;
    expect(claimsIn(text).map(([, url]) => url)).toEqual([A, B]);
  });

  it('takes no code, image, year, interval or thinking for a citation', () => {
    const text = `<think>See [1] and ${A}</think>Use \`x[1]\` in [2024] on [0, 1]. ![chart](${A}.png)\n\`\`\`\ncurl ${B}\n\`\`\``;
    expect(findCitations({ text })).toMatchObject({ marks: [], pages: [] });
  });

  it('keeps a numbered list of findings in the report', () => {
    const text = `Findings:\n1. Cats purr when they are content ([a](${A})).\n2. Dogs bark at most strangers ([b](${B})).`;
    expect(claimsIn(text).map(([, url]) => url)).toEqual([A, B]);
  });

  it('counts variants of an address as one page, and other parameters as another', () => {
    const text = `One ${A}?utm_source=openai two http://www.a.example/x/#top three ${A}?id=2`;
    expect(findCitations({ text }).pages).toHaveLength(2);
  });

  it('counts a source that no marker names as consulted', () => {
    const numbered = [A, B].map((url, at) => ({ url, title: '', label: String(at + 7) }));
    expect(findCitations({ text: 'Cats purr [8].', numbered })).toMatchObject({
      pages: [{ url: B }],
      consulted: [{ url: A }],
    });
  });
});

describe('claims', () => {
  it('does not split at abbreviations or decimals, and splits Chinese', () => {
    expect(claimsIn(`Dr. Lind of the U.S. Navy paid $3.5 million [1]. 猫会叫[1]。狗也会叫。[2]${LIST}`)).toEqual([
      ['Dr. Lind of the U.S. Navy paid $3.5 million.', A],
      ['猫会叫。', A],
      ['狗也会叫。', B],
    ]);
  });

  it('counts an uncited Chinese sentence that opens with a number or a Latin name', () => {
    const sentences = ['2024年中国新能源汽车销量突破一千万辆。', 'BYD的出口量比上一年增长了七成。'];
    expect(claimsIn(sentences.join('')).flat()).toEqual(sentences);
  });

  it('reads an endless run of markers and stops as one claim', () => {
    expect(findClaims(findCitations({ text: `It grew a lot${'[1]).'.repeat(20_000)}x` }))).toHaveLength(1);
  });

  it('gives a table row its columns, and the source under the table', () => {
    const text = `## Fleet\n| Ship | Year |\n|---|---|\n| The Grey Tern | 1999 |\n\nSource: Registry [2]${LIST}`;
    expect(findClaims(findCitations({ text }))).toMatchObject([
      { text: '| The Grey Tern | 1999 |', context: 'Fleet\n| Ship | Year |', cited: true },
    ]);
  });

  it("attaches a vendor's span to every sentence that it covers", () => {
    const text = 'Cats purr a lot. Dogs bark a lot. Fish do not speak.';
    const spans = [{ start: 5, end: 34, url: A, title: '' }];
    expect(claimsIn(text, { spans }).map(({ length }) => length)).toEqual([2, 2, 1]);
  });

  it('checks every claim against all sources where none has a place', () => {
    expect(claimsIn(`Cats purr when content.${LIST}`)).toEqual([['Cats purr when content.', A, B]]);
  });

  it('gives places that are in order and inside the text, whatever the text', () => {
    const piece = fc.constantFrom(
      ...'[ ] ( ) 1 2 . | # \\ ` * 。 😀 ^ --- <sup> [1] Sources'.split(' '),
      ' ',
      '\n',
      A,
      'The cat sat down',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 80, size: 'max' }), (pieces) => {
        const cited = findCitations({ text: pieces.join('') });
        const places = findClaims(cited).flatMap(({ start, end }) => [start, end]);
        expect(cited.prose).toHaveLength(cited.text.length);
        expect([0, ...places, cited.text.length]).toEqual([0, ...places, cited.text.length].sort((a, b) => a - b));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('domain diversity', () => {
  it('is entropy over ln k, with k and the effective number', () => {
    const figures = diversity([...'aaaaaaaabc']);
    expect(figures.domain_diversity).toBeCloseTo(0.582, 3);
    expect(figures.effective_domains).toBeCloseTo(1.89, 2);
    expect(diversity(['a', 'a'])).toEqual({ domain_diversity: 0, cited_domains: 1, effective_domains: 1 });
    expect(diversity([])).toEqual({});
  });

  it("groups by registrable domain, and takes a redirect link's from its title", () => {
    const redirect = 'https://vertexaisearch.cloud.google.com/grounding-api-redirect/token';
    expect(domainOf({ url: 'https://news.bbc.co.uk/a', title: '' })).toBe('bbc.co.uk');
    expect(domainOf({ url: redirect, title: 'blog.example.com' })).toBe('example.com');
    expect(domainOf({ url: redirect, title: 'Weather in Oslo' })).toBeNull();
  });
});

describeWithData('real reports', () => {
  const read = async (name) =>
    findCitations(draftIn(await readReportFile(sharedData('research/reports', `${name}.md`))));

  it.each([
    ['openai-o3-urticaria', 6, 94],
    ['gemini-api-tpu-history', 18, 54],
    ['claude-sovereign-funds', 21, 40],
    ['claude-insurers-zh', 12, 58],
    ['chatgpt-export-gpd3', 9, 26],
    ['chatgpt-export-avian-ai', 14, 54],
    ['gemini-export-neuroscience', 60, 45],
    // Their 19 and 40 references name some pages twice.
    ['langchain-sovereign-funds', 18, 26],
    ['parallel-ultra-coffee-shops', 38, 105],
  ])('%s cites %i pages in %i places', async (name, pages, places) => {
    const cited = await read(name);
    expect([cited.pages.length, cited.marks.length, danglingLabels(cited), cited.cutOff]).toEqual([
      pages,
      places,
      [],
      undefined,
    ]);
  });

  it('follows keys to DOI links', async () => {
    const cited = await read('edison-osteosarcoma');
    expect(cited.pages.map(({ url }) => url.slice(0, 16))).toEqual(Array(7).fill('https://doi.org/'));
    expect(danglingLabels(cited)).toEqual([]);
  });

  it('reads a list of sources beside the report, and finds the nine numbers past its end', async () => {
    const cited = await read('perplexity-sonar-apert');
    expect([cited.pages.length, cited.consulted.length]).toEqual([35, 13]);
    expect(danglingLabels(cited)).toEqual(['49', '50', '51', '52', '54', '56', '57', '59', '60']);
  });

  it('leaves out the markers in thinking, and marks a report that stops mid-sentence', async () => {
    const cited = await read('perplexity-sonar-ehlers-danlos');
    expect([cited.pages.length, cited.consulted.length]).toEqual([27, 29]);
    expect(cited.cutOff).toMatch(/middle of a sentence/);
  });
});

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, it } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const pagesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true }).flatMap((name) =>
    name.endsWith('.md') ? join(ROOT, folder, name) : [],
  );
const MANUAL = [join(ROOT, 'README.md'), ...pagesIn('docs')];

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** The headings' anchors, as GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    from: relative(ROOT, page),
    to: path ? join(dirname(page), path) : page,
    anchor,
  }));

it('has no link to a missing file or heading', () => {
  const links = [...MANUAL, ...pagesIn('examples').filter((page) => page.endsWith('README.md'))].flatMap(linksOf);
  expect(links.filter(({ to, anchor }) => !existsSync(to) || (anchor && !anchorsOf(to).includes(anchor)))).toEqual([]);
});

it('links every page from the README', () => {
  const [readme, ...pages] = MANUAL;
  expect(linksOf(readme).map(({ to }) => to)).toEqual(expect.arrayContaining(pages));
});

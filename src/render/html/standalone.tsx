import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { VNode } from 'preact';
import { render } from 'preact-render-to-string';
import { packagePath } from '../../core/package.js';
import { ICON } from './brand.js';
import { Around, type Surroundings } from './surroundings.js';

export function stylesheet(name: 'report' | 'memo'): Promise<string> {
  return readFile(packagePath('dist', 'web', `${name}.css`), 'utf8');
}

/** One file with no script, which loads nothing. */
export function standalone({
  title,
  css,
  body,
  ...around
}: { title: string; css: string; body: VNode } & Surroundings): string {
  const policy = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(css).digest('base64')}'; img-src data:; base-uri 'none'; form-action 'none'`;
  const page = (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`searchproof ${title}`}</title>
        <link rel="icon" href={ICON} />
        <style dangerouslySetInnerHTML={{ __html: css }} />
      </head>
      <body>
        <Around.Provider value={around}>{body}</Around.Provider>
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}

import type { Command } from 'commander';
import type { Page } from '../../core/page.js';
import { printable } from '../../render/text.js';
import { configOf } from '../options.js';
import { say, showJson } from '../output.js';

function asJson({ url, finalUrl, status, reason, httpStatus, title, published, text }: Page): unknown {
  return {
    url,
    final_url: finalUrl,
    status,
    reason,
    http_status: httpStatus,
    title,
    published: published?.date ?? null,
    published_source: published?.source ?? null,
    published_evidence: published?.evidence ?? null,
    text,
  };
}

function asLines({ finalUrl, status, reason, title, published, text }: Page): string[] {
  return [
    `Status:    ${status}. ${reason}`,
    `Address:   ${finalUrl}`,
    `Title:     ${title || 'none'}`,
    `Published: ${published ? `${published.date} (${published.source}: ${published.evidence})` : 'unknown'}`,
    ...(text ? ['', ...text.split('\n')] : []),
  ];
}

export function addPage(program: Command): void {
  program
    .command('page')
    .description("show a page's status, title, publication date and main text")
    .argument('<url-or-file>', 'an http(s) address, or a saved HTML, PDF or text file')
    .option('--url <url>', 'where a saved file came from')
    .option('--json', 'print JSON')
    .action(async (target: string, flags: { url?: string; json?: boolean }, command: Command) => {
      const { fetchPage, readSavedPage } = await import('../../engine/pages/one-page.js');
      const isAddress = /^[a-z][a-z\d+.-]+:\/\/|^(data|javascript|mailto):/i.test(target);
      if (isAddress && flags.url !== undefined) command.error('--url goes with a saved file, not with an address.');
      const page = isAddress
        ? await fetchPage(await configOf(command), target, { onWarning: ({ message }) => say(`Warning: ${message}`) })
        : await readSavedPage(target, flags.url);
      if (flags.json) showJson(asJson(page));
      else process.stdout.write(`${asLines(page).map(printable).join('\n')}\n`);
    });
}

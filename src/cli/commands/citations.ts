import type { Command } from 'commander';
import type { AuditOptions } from '../../features/research/audit-file.js';
import type { AttendFlags } from '../attend.js';
import { configOf } from '../options.js';
import { say, showAll, showJson } from '../output.js';

export function addCitations(program: Command): void {
  program
    .command('citations')
    .description('check any report: do its links work, and with a judge, do they support its claims?')
    .argument('<file>', "the report as Markdown, text or HTML, or a vendor's JSON reply")
    .option('--json', 'print the citations, claims and metrics as JSON')
    .option('--sources <file>', 'the numbered sources, if the report does not list them')
    .option('--no-fetch', 'only list the citations; make no request')
    .option('-y, --yes', 'make paid calls without asking')
    .action(async (file: string, flags: AttendFlags & AuditOptions, command: Command) => {
      const { attend } = await import('../attend.js');
      const { auditReport } = await import('../../features/research/audit-file.js');
      const { auditBlocks } = await import('../../features/research/report/audit-sections.js');
      const audit = await attend(flags, async (controls) =>
        auditReport(await configOf(command), file, { ...flags, ...controls }),
      );
      if (!audit) return;
      if (flags.json) return showJson(audit);
      showAll(auditBlocks(audit));
      if (flags.fetch && audit.claims.length === 0 && audit.citations.length > 0)
        say('Only the links were checked. Set models.judge in searchproof.yaml to check the claims too.');
    });
}

import type { Config } from '../../config/config.js';
import type { Controls } from '../../engine/controls.js';
import { judgeModels } from '../../engine/models/models.js';
import { totalCalls } from '../../engine/plan.js';
import { withToolSession } from '../../engine/tool-session.js';
import { readReportFile } from '../../providers/research/saved-file.js';
import { draftIn } from '../../providers/research/saved-reply.js';
import { withStore } from '../../store/store.js';
import { checkCitations, listCitations } from './check.js';
import { findClaims } from './citations/claims.js';
import { findCitations } from './citations/find.js';
import { describeChecking, estimateChecking } from './citing.js';
import { auditOf, type CitationAudit } from './report/audit.js';

export interface AuditOptions extends Omit<Controls, 'onProgress'> {
  /** A file with the numbered sources, where the report does not list them. */
  sources?: string;
  /** False lists the citations and makes no request. */
  fetch?: boolean;
}

/** Checks the citations of any report: its links, and its claims if there is a judge. Null if the plan was not approved. */
export async function auditReport(
  config: Config,
  file: string,
  options: AuditOptions = {},
): Promise<CitationAudit | null> {
  const cited = findCitations(draftIn(await readReportFile(file, options.sources)) ?? { text: '' });
  if (options.fetch === false) return auditOf(listCitations(cited));

  const setup = { config, queries: [], providers: [], live: true };
  const { warnings = [] } = await describeChecking(setup);
  const judging = judgeModels(config).length > 0;
  const claims = judging ? findClaims(cited).filter(({ pages }) => pages.length > 0).length : 0;
  const totals = totalCalls(estimateChecking(setup, cited.pages.length, claims), config.settings.budget_usd);
  const plan = { continues: null, protocol: 'citations', queries: 0, trials: 0, ...totals, warnings };
  if (totals.paid && !(await options.approve?.(plan))) return null;
  if (!totals.paid) for (const warning of warnings) options.onWarning?.(warning);

  // A store is made only for judgments, which spare the next check from paying again.
  return withStore(config.store, { create: judging }, (store) =>
    withToolSession(store, setup, options, async (session) =>
      auditOf((await checkCitations(session, { id: '' }, cited)).check),
    ),
  );
}

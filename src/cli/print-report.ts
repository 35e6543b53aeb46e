import type { Place } from '../config/source.js';
import { leadOf, sectionsOf } from '../protocols/composed.js';
import { type BriefOptions, briefText } from '../render/brief/brief.js';
import type { Block } from '../render/document.js';
import { sectionsToText } from '../render/text.js';
import type { Report } from '../report/types.js';
import { styleOf } from './output.js';
import { spellingFor } from './spelling.js';

export interface TerminalOptions extends Place, Pick<BriefOptions, 'app' | 'notice'> {
  /** Every table, in place of the one screen. */
  full?: boolean;
}

/** A report as the terminal shows it. */
export function terminalReport(report: Report, options: TerminalOptions): string {
  const [style, spell] = [styleOf(process.stdout), spellingFor(options)];
  if (!options.full) return briefText(report, style, { ...options, lead: leadOf(report), spell });
  const spelled = (block: Block): Block => (block.kind === 'command' ? { ...block, text: spell(block.text) } : block);
  return sectionsToText(
    sectionsOf(report).map((section) => ({ ...section, blocks: section.blocks.map(spelled) })),
    style,
  );
}

import type { Command } from 'commander';
import type { VendorListing } from '../../config/vendors.js';
import { groupBy } from '../../core/collections.js';
import { count, dollars, duration, shorten } from '../../core/words.js';
import { SEARCH_TERMS } from '../../providers/search-terms.js';
import { type Block, factList, paragraph, quiet } from '../../render/document.js';
import type { ProviderCheck } from '../../run/providers/check.js';
import type { AttendFlags } from '../attend.js';
import { EXIT } from '../exit.js';
import { configOf, placeOf } from '../options.js';
import { showAll, showJson } from '../output.js';

const OWN_KINDS =
  'You can also use http (any JSON API), mcp (an MCP server), module (your own code), local (your documents) and file (saved results).';

function vendorRow({ use, does, band, keys, modes, terms }: VendorListing): [string, string] {
  const key = keys.map(({ variable, found }) => `${variable} (${found ? 'found' : 'not set'})`).join(', ');
  const prices = [...groupBy(modes, ({ price }) => price?.usd_per_1k ?? null)].map(([usd, alike]) => {
    const cost = usd === null ? 'price unknown' : does === 'research' ? `${dollars(usd / 1000)} a job` : dollars(usd);
    return `${alike.flatMap(({ mode }) => mode ?? []).join(', ')} ${cost}`.trim();
  });
  const sources = new Set(
    modes.flatMap(({ price }) => (price ? [price.source, price.date ?? []].flat().join(', ') : [])),
  );
  const parts = [
    `${key || 'No key'}.`,
    `${prices.join('; ')}${sources.size > 0 ? ` (${[...sources].join('; ')})` : ''}.`,
    ...(does === 'company events' ? ['Takes company_domain, not the question.'] : []),
    ...(does !== 'research' && band !== 'web' ? [`Band: ${band}.`] : []),
    ...(terms ? [terms] : []),
  ];
  return [use, parts.join(' ')];
}

function listBlocks(vendors: VendorListing[], results: number): Block[] {
  const groups = groupBy(vendors, ({ does }) => does === 'research');
  return [
    ...[...groups].flatMap(([research, own]): Block[] => [
      paragraph(
        research
          ? 'Deep research, for "protocol: research"'
          : `Search. Prices are for 1,000 searches of ${count(results, 'result')}; the first mode is the default.`,
      ),
      { kind: 'facts', rows: own.map(vendorRow) },
    ]),
    paragraph(OWN_KINDS),
    paragraph(
      `built-in is your answering model with its maker's search tool. ${Object.values(SEARCH_TERMS).join(' ')}`,
    ),
    quiet(
      'Prices change: set usd_per_1k to what you pay. Notes on terms are second-hand readings of November 2026, not legal advice; every reply is stored, so check your own agreement. Try your keys with --check.',
    ),
  ];
}

function checkRow({ name, outcome, message, hits, latency_ms, cost_usd, credits }: ProviderCheck): [string, string][] {
  if (message !== undefined) return [[name, `${outcome.replaceAll('_', ' ')}: ${message}`]];
  const cost = `${cost_usd === null ? 'cost unknown' : dollars(cost_usd)}${credits ? ` (${count(credits, 'credit')})` : ''}`;
  const [first] = hits;
  const shown = first ? [first.title, first.url, first.text].filter(Boolean) : [];
  return [
    [
      name,
      `ok${first ? `: ${count(hits.length, 'result')}` : ', but it found nothing'} in ${duration(latency_ms)}, ${cost}`,
    ],
    ...shown.map((text): [string, string] => ['', shorten(text, 200)]),
  ];
}

async function list(names: string[], { json }: AttendFlags, command: Command): Promise<void> {
  const { listVendors } = await import('../../config/vendors.js');
  const config = await configOf(command);
  const vendors = listVendors(config, names);
  if (json) showJson(vendors);
  else showAll(listBlocks(vendors, config.settings.results));
}

async function check(only: string[], flags: AttendFlags & { query?: string }, command: Command): Promise<void> {
  const { attend } = await import('../attend.js');
  const { checkProviders } = await import('../../run/providers/check.js');
  const options = { ...placeOf(command), only, query: flags.query };
  const checks = await attend(flags, (controls) => checkProviders({ ...options, ...controls }));
  if (!checks) return;
  if (flags.json) showJson(checks);
  else showAll(factList(checks.flatMap(checkRow)));
  if (checks.some(({ ok }) => !ok)) process.exitCode ??= EXIT.checkFailed;
}

export function addProviders(program: Command): void {
  program
    .command('providers')
    .description('list the vendors with their modes, prices and keys, or try yours')
    .argument('[names...]', 'only these')
    .option('--check', 'spend one query on each provider that a run would use, and show what came back')
    .option('--query <text>', 'the query for --check')
    .option('-y, --yes', 'make paid calls without asking')
    .option('--json', 'print JSON')
    .action((names: string[], flags: AttendFlags & { check?: boolean }, command: Command) =>
      (flags.check ? check : list)(names, flags, command),
    );
}

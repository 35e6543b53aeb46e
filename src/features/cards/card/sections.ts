import { isObject } from '../../../core/json.js';

/** Each section's heading, and the other names that it goes by. */
const HEADINGS = {
  intent: 'query intent|intent',
  asOf: 'as of date|as of',
  temporal: 'temporal intent',
  answerable: 'answerable',
  falsePremise: 'false premise',
  reference: 'reference answer',
  completeness: 'complete(?:ness)? criteri(?:a|on)|completeness',
  partialness: 'partial(?:ness)? criteri(?:a|on)|partialness',
  irrelevance: 'irrelevan(?:ce|cy|t) criteri(?:a|on)|irrelevance',
  facts: '(?:key )?facts',
  notes: 'notes',
  type: 'query type',
  recency: 'recency aware',
};
export type Section = keyof typeof HEADINGS;
export type Sections = Partial<Record<Section, string>>;

const isSection = (name: string): name is Section => name in HEADINGS;

/** A heading under any Markdown, number or brackets. It ends its line, or a colon or a dash follows it. */
const PATTERNS = Object.entries(HEADINGS).flatMap(([section, names]) => {
  const closing = '[*_`\\]=# ]{0,12}';
  const end = section === 'asOf' ? '(?::|[–—-] |$|(?=.{0,25}\\d[*_.]*$))' : '(?::|[–—-] |$)';
  const pattern = new RegExp(
    `^[\\s>#*_\`[=•-]{0,12}(?:\\d{1,2}[.)] )?[*_]{0,3}(?:${names.replaceAll(' ', '[ _-]?')})${closing}(\\([^)]{0,200}\\))?${closing}${end}(?:[*_]+(?= |$))?(.*)$`,
    'i',
  );
  return isSection(section) ? { section, pattern } : [];
});

function headingOf(line: string): { section: Section; remark: string; rest: string } | undefined {
  for (const { section, pattern } of PATTERNS) {
    const [found, remark = '', rest = ''] = line.match(pattern) ?? [];
    if (found !== undefined) return { section, remark, rest: rest.trim() };
  }
  return undefined;
}

function add(sections: Sections, section: Section, line: string): void {
  sections[section] = sections[section] ? `${sections[section]}\n${line}` : line;
}

function fromText(text: string): Sections {
  const sections: Sections = {};
  let current: Section = 'notes';
  // A card that went through a spreadsheet may have lost its line breaks.
  const unfolded = text.includes('\n')
    ? text
    : text
        .replaceAll('\\n', '\n')
        .replace(
          / (?=(?:QUERY INTENT|AS OF|TEMPORAL INTENT|ANSWERABLE|FALSE PREMISE|REFERENCE ANSWER|[A-Z]+ CRITERIA)\b)/g,
          '\n',
        );
  for (const line of unfolded.split(/\r\n?|\n/).map((raw) => raw.trimEnd())) {
    if (/^(```\w*|[-=_*]{3,}|[#* ]*scoring card[*: ]*)$/i.test(line.trimStart())) continue;
    const found = headingOf(line);
    // A section comes once, so a later "As of …" is a line of another.
    const heading = found && (found.section === 'notes' || sections[found.section] === undefined) ? found : undefined;
    const foreign = !heading && /^(#{1,6} [^?]{1,60}|\**[A-Z][A-Z ]{6,40}(:\**|\**:))$/.test(line);
    current = heading?.section ?? (foreign ? 'notes' : current);
    // A remark such as "(any one suffices)" changes what the section means.
    if (heading && /\b(all|any|least|every|one)\b/i.test(heading.remark))
      add(sections, 'notes', `${HEADINGS[current].split('|').at(-1)} ${heading.remark}`);
    add(sections, current, heading ? heading.rest : line);
  }
  return sections;
}

function spelled(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => `- ${spelled(item).replace(/\s+/g, ' ')}`).join('\n');
  if (isObject(value)) return Object.values(value).map(spelled).join(' ');
  return typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value ?? '');
}

/** A card's sections, from its text or from an object. What belongs to none is kept under `notes`. */
export function sectionsOf(card: string | Record<string, unknown>): Sections {
  if (typeof card === 'string') return fromText(card);
  const sections: Sections = {};
  for (const [key, value] of Object.entries(card)) {
    const section = headingOf(key)?.section;
    if (value !== null) add(sections, section ?? 'notes', section ? spelled(value) : `${key}: ${spelled(value)}`);
  }
  return sections;
}

/** The items of a list: by its bullets or numbers, else by its lines, else by its question marks. */
export function itemsOf(text = ''): string[] {
  const bullet = /^\s*(?:[-*•+–]|\(?\d{1,2}[.)]|[A-Z]\d{1,2}[.:)]|[a-z]\))\s+(?:\[[ x]\] )?/;
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const pieces = lines.length === 1 ? text.split(/(?<=[?？]) +(?=[^(\p{Ll}])/u) : lines;
  const items: string[] = [];
  const bulleted = bullet.test(pieces[0] ?? '');
  for (const piece of pieces) {
    const goesOn = bulleted && !bullet.test(piece);
    items.push(`${goesOn ? `${items.pop()} ` : ''}${piece.replace(bullet, '').trim()}`);
  }
  return items.filter(Boolean);
}

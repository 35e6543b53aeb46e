import type { Span } from '../../../core/research.js';
import type { Reference } from './references.js';

/** A pointer into a list of references. One marker such as [1, 2] gives several. */
export interface Marker extends Span {
  label: string;
  /** Set where the marker was matched to its entry by more than a label. */
  entry?: Reference;
}

const PREFIX = String.raw`(?:(?:cite|citation|web|source|sources|ref|refs|doc|page|result)[:_ ] ?|\^)`;
const NUMBERS = String.raw`${PREFIX}?\d{1,4}(?:(?: ?[,;，、–—-] ?|,? (?:and|&) |\\?\][–-]\\?\[)${PREFIX}?\d{1,4}){0,60}`;
const BRACKETED = new RegExp(
  [
    String.raw`(?:\^(?=\[))?(?:\\?\[){1,2} ?(${NUMBERS})\^?(?:[,:] pp?\. ?[\d–-]+)? ?(?:\\?\]){1,2}(?:\(#[^\s)]*\)|\^(?!\[))?`,
    String.raw`[【［〔](${NUMBERS})(?::\d+)?(?:†[^】\n]{0,100})?[】］〕]`,
    String.raw`\((?:source|ref)s?[.:]? (${NUMBERS})\)`,
    String.raw`<sup><a [^<>]{0,200}>\[?(\d{1,3})\]?</a></sup>`,
  ].join('|'),
  'gi',
);
/** A raised number is a power after a unit, a variable or a small number, and a marker after anything else. */
const NO_POWER = String.raw`(?<!(?<![\p{L}\d])(?:\p{L}|[kcmnμ]m|ft|mi|yd|\d{1,3}|\d{1,9}(?:[kcm]?m|ft))|\s|^)`;
const RAISED = new RegExp(String.raw`${NO_POWER}(?:<sup>(${NUMBERS})</sup>|\^(${NUMBERS})\^)`, 'gu');
/** Digits that are markers only by their place, as a word processor's export leaves footnotes. */
const UNBRACKETED = [
  new RegExp(`${NO_POWER}(?<![⁰¹²³⁴-⁹⁻])([⁰¹²³⁴-⁹]{1,3}(?:[,˒⁻–-][⁰¹²³⁴-⁹]{1,3})*)`, 'gu'),
  /(?<=(?:[\p{L}\p{M})\]*%”"’'][.,;:!?][”"*)]{0,3}|\b(?:19|20)\d\d\.(?=\d{1,3}(?: +\p{Lu}| *$)))|[。！？])(?<!\b(?:[Ff]igs?|[Nn]o|[Vv]ol|[Cc]h|[Ee]q|pp?|v|Rs|[A-Z])\.)(\d{1,3}(?:,\d{1,2}(?!\d))*)(?=\s|$)/gmu,
  /(?<=\p{L} )\((\d{1,3}(?:[,–-] ?\d{1,3})*)\)(?=[.,;])/gu,
];
/** In a reference link, [words][key], the key is the second bracket. */
const NAMED = /\[(?<!!(?:\[[^\]\n]{0,300}\])?\[)(\^)?([^[\]\n]{1,100})\](?:\[\])?/g;
const KEYED = /\b(\p{L}[\p{L}-]{0,40}\d{4}[\p{L}\d]{2,80})( pages? \d+(?:-\d+)?)?/gu;
const AUTHOR_YEAR =
  /(?<=[([;] ?)(\p{Lu}[\p{L}'’-]{1,40})[^()[\];\d\n]{0,60}?,? (\d{4}[a-z]?|n\.d\.)(?=[)\],;])|\b(\p{Lu}[\p{L}'’-]{1,40})(?: et al\.)? \((\d{4}[a-z]?)\)/gu;
/** What ChatGPT leaves in text that is copied without its links. */
const LOST = /\ue200cite\ue202([^\ue201]{1,300})\ue201|\bcite((?:turn\d+[a-z]+\d+)+)/g;
const LONGEST_RANGE = 30;

const spanOf = ({ 0: text, index }: RegExpExecArray): Span => ({ start: index, end: index + text.length });

function numbersIn(list: string): number[] {
  return [...list.normalize('NFKC').matchAll(/(\d+)(?:[ \\\]]*[–—−-][ \\[]*(\d+))?/g)].flatMap(
    ([, from, to = from]) => {
      const length = Number(to) - Number(from) + 1;
      return length < 1 || length > LONGEST_RANGE ? [Number.NaN] : Array.from({ length }, (_, at) => Number(from) + at);
    },
  );
}

function numbered(text: string, pattern: RegExp, isMarker: (number: number) => boolean): Marker[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const numbers = numbersIn(match.slice(1).join(''));
    return numbers.every(isMarker) ? numbers.map((number) => ({ ...spanOf(match), label: String(number) })) : [];
  });
}

function worded(text: string, references: readonly Reference[], labels: ReadonlySet<string>): Marker[] {
  const named = [...text.matchAll(NAMED)].flatMap((match) => {
    const key = match[2]?.toLowerCase() ?? '';
    const keys = labels.has(key) ? [key] : key.split(/[,;] ?/);
    const isMarker = match[1] ? !/[\s,]/.test(key) : keys.some((label) => labels.has(label));
    return isMarker && !/^[\d\W]+$/.test(key.replace(/_/g, 'x'))
      ? keys.map((label) => ({ ...spanOf(match), label }))
      : [];
  });
  const keyed = [...text.matchAll(KEYED)].flatMap((match) => {
    const [, label = '', pages] = match;
    const entry = references.find((reference) => reference.text.includes(`(${label}`));
    return entry || pages ? { ...spanOf(match), label, entry } : [];
  });
  const dated = [...text.matchAll(AUTHOR_YEAR)].flatMap((match) => {
    const [author = '', year = ''] = match.slice(1).filter(Boolean);
    const entry = references.find(
      ({ text, links }) => links.length > 0 && text.slice(0, author.length + 8).includes(author) && text.includes(year),
    );
    return entry ? { ...spanOf(match), label: `${author} ${year}`, entry } : [];
  });
  const lost = [...text.matchAll(LOST)].map((match) => ({
    ...spanOf(match),
    label: match.slice(1).join('').replaceAll('\ue202', ' '),
  }));
  return [...named, ...keyed, ...lost, ...(named.length + keyed.length > 0 ? [] : dated)];
}

/** The markers in a text whose links and references are blanked. `labels` are those that have a source. */
export function findMarkers(text: string, references: readonly Reference[], labels: ReadonlySet<string>): Marker[] {
  const known = (number: number): boolean => labels.has(String(number));
  // [2024] is a year and [0, 1] an interval, unless the list says otherwise.
  const bracketed = [
    ...numbered(text, BRACKETED, (number) => known(number) || (number > 0 && number < 1000)),
    ...numbered(text, RAISED, (number) => labels.size > 0 && number > 0),
  ];
  if (bracketed.length > 0) {
    const others = worded(text, references, labels).filter(
      ({ label, start }) =>
        !/ (\d{4}[a-z]?|n\.d\.)$/.test(label) && !bracketed.some((it) => it.start <= start && start < it.end),
    );
    return [...bracketed, ...others];
  }
  // Otherwise the style that fits its list best is taken. Numbers far past the list are just numbers.
  const plausible = (number: number): boolean => known(number) || (number > 0 && number <= labels.size * 1.5);
  const styles = [worded(text, references, labels), ...UNBRACKETED.map((style) => numbered(text, style, plausible))];
  return styles.reduce((best, style) => (style.length > best.length ? style : best));
}

import { groupBy } from '../../../core/collections.js';
import type { Draft, Source, Span } from '../../../core/research.js';
import { pageKey } from '../../../core/urls.js';
import type { Mark } from '../facts.js';
import { blank, codeSpans, linesOf, reportStart, withLineBreaks } from './layout.js';
import { findLinks } from './links.js';
import { findMarkers, type Marker } from './markers.js';
import { findReferences, type Reference, titleOf } from './references.js';

/** What a report cites, and where. */
export interface Cited {
  /** The report, without what stood before it. */
  text: string;
  /** The same places as `text`, with code blocks and lists of references blanked. */
  prose: string;
  marks: Mark[];
  /** Distinct pages, each under the address that it was first cited by. */
  pages: Source[];
  consulted: Source[];
  /** It has sources, but places none of them. */
  citedAsWhole: boolean;
  cutOff?: string;
}

/** Distinct pages in the order in which they were met. */
function pageList(): { pages: Source[]; add(source: Source): number; has(source: Source): boolean } {
  const pages: Source[] = [];
  const indexes = new Map<string, number>();
  return {
    pages,
    has: ({ url }) => indexes.has(pageKey(url)),
    add({ url, title }) {
      const key = pageKey(url);
      const index = indexes.get(key) ?? pages.push({ url: url.replace(/#?:~:.*$/s, ''), title: '' }) - 1;
      indexes.set(key, index);
      const page = pages[index];
      if (page?.title === '' && !/^\[?\d+\]?$|^https?:/.test(title)) page.title = title;
      return index;
    },
  };
}

const sourcesOf = (entry: Reference): Source[] =>
  // Further links in a numbered entry are other ways to the same work.
  entry.label === null
    ? entry.links.map((link) => ({ url: link.url, title: link.title || titleOf(entry) }))
    : entry.links.slice(0, 1).map(({ url }) => ({ url, title: titleOf(entry) }));

/** In an aside such as ([Publisher][1]), the name is part of the citation and not of the sentence. */
function startOf({ start, end }: Span, text: string): number {
  const name = /(?<=[(（]|\], )\[[^[\]\n\d^][^[\]\n]{0,200}\]$/.exec(text.slice(Math.max(0, start - 210), start));
  return name && /^(?:[)）]|, \[)/.test(text.slice(end, end + 3)) ? start - name[0].length : start;
}

function stopsMidSentence(text: string, prose: string, marks: Span[]): boolean {
  const last = linesOf(prose).at(-1);
  if (!last || text.slice(last.end).trim() !== '' || marks.some(({ end }) => end >= text.trimEnd().length))
    return false;
  return /^[^\s#>|*\d-].{200,}$/.test(last.text) && /[\p{L},，]$/u.test(last.text.trimEnd());
}

/** Finds a report's citations, whatever their style, and ties each to its place. It makes no request. */
export function findCitations(draft: Draft): Cited {
  const offset = reportStart(draft.text);
  const text = draft.text.slice(offset);
  const laidOut = withLineBreaks(text);
  const code = codeSpans(laidOut);
  const visible = blank(laidOut, code);
  const allLinks = findLinks(visible);
  const references = findReferences(visible, allLinks);
  const listed = new Set(references.flatMap(({ links }) => links));
  const links = allLinks.filter((link) => !listed.has(link));

  const entries = groupBy(
    references.filter(({ links }) => links.length > 0),
    ({ label }) => label,
  );
  const beside = groupBy(draft.numbered ?? [], ({ label }) => label);
  const labels = new Set([...entries.keys(), ...beside.keys()].flatMap((label) => label ?? []));
  const markers = findMarkers(blank(visible, [...links, ...references]), references, labels);
  // A list with no numbers is counted from the top, if the markers reach exactly to its end.
  const unnumbered = entries.get(null) ?? [];
  const highest = markers.reduce((most, { label }) => Math.max(most, Number(label)), 0);
  const byPlace = labels.size === 0 && highest === unnumbered.length;
  const sourceOf = ({ label, start, entry }: Marker): Source | undefined => {
    // Where each section has a list of its own, a marker means the next one.
    const own = entry ?? entries.get(label)?.find((it) => it.start > start) ?? entries.get(label)?.at(-1);
    const found = own ?? (byPlace ? unnumbered[Number(label) - 1] : undefined);
    return (found && sourcesOf(found)[0]) ?? beside.get(label)?.[0];
  };
  const written = [
    ...links.map(({ start, end, url, title }) => ({ start, end, source: { url, title } })),
    ...markers.map((marker) => ({
      start: startOf(marker, visible),
      end: marker.end,
      label: marker.label,
      source: sourceOf(marker),
    })),
  ];
  const covering = (draft.spans ?? [])
    .map(({ start, end, ...source }) => ({
      start: Math.max(0, start - offset),
      end: end - offset,
      source,
      covers: true,
    }))
    // A vendor's annotation of a link or marker that is in the text is not a second citation.
    .filter(
      ({ start, end, source }) =>
        end > 0 &&
        !references.some((entry) => entry.start <= start && start < entry.end) &&
        !written.some(
          (it) => it.start <= end && start < it.end && pageKey(it.source?.url ?? '') === pageKey(source.url),
        ),
    );
  const unanswered = ({ start, end, source }: Span & { source?: Source }): boolean =>
    source === undefined && covering.some((it) => it.start < end && start <= it.end);

  const cited = pageList();
  const marks: Mark[] = [...written.filter((mark) => !unanswered(mark)), ...covering]
    .sort((a, b) => a.start - b.start)
    .map(({ source, ...place }) => ({ ...place, page: source ? cited.add(source) : null }));
  for (const source of references.flatMap(sourcesOf)) cited.add(source);
  if (cited.pages.length === 0) for (const source of draft.unplaced ?? []) cited.add(source);

  const consulted = pageList();
  for (const source of [draft.spans, draft.numbered, draft.unplaced, draft.consulted].flatMap((list) => list ?? []))
    (cited.has(source) ? cited : consulted).add(source);

  const blocks = code.filter(({ start }) => !/^`[^`]/.test(text.slice(start, start + 2)));
  const prose = blank(laidOut, [...blocks, ...references]);
  return {
    text,
    prose,
    marks,
    pages: cited.pages,
    consulted: consulted.pages,
    citedAsWhole: cited.pages.length > 0 && marks.length === 0,
    cutOff:
      draft.cutOff ?? (stopsMidSentence(text, prose, marks) ? 'It stops in the middle of a sentence.' : undefined),
  };
}

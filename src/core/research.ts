/** A place in a text, in UTF-16 units as JavaScript counts them. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Source {
  url: string;
  title: string;
}

/** A report as its vendor gave it. Every provider and every saved file gives this one shape. */
export interface Draft {
  text: string;
  /** Stretches of the text that the vendor says rest on a source. */
  spans?: (Span & Source)[];
  /** What markers such as [3] stand for, where the list is not in the text. One that no marker names was only consulted. */
  numbered?: (Source & { label: string })[];
  /** Cited for the report as a whole. Where the text places citations itself, these were only consulted. */
  unplaced?: Source[];
  consulted?: Source[];
  /** Why it ends early. */
  cutOff?: string;
  /** The model that the vendor says wrote it. */
  model?: string;
}

/** What a claim says, whatever its letter case, spacing and final stop. */
export function claimWords(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, '')
    .replace(/[.!。！]$/, '');
}

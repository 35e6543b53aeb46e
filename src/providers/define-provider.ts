/** One search, as a user's provider gets it. It never sees the criteria. */
export interface ProviderSearch {
  query: string;
  /** K. A longer list is cut. */
  results: number;
  /** The row's `params`. */
  params: Record<string, unknown>;
  /** The row's `api_key`, which is kept out of everything that is stored. */
  apiKey: string | undefined;
  /** Aborted at the timeout, or when the run is stopped. */
  signal: AbortSignal;
}

/** One result. It needs a `url` or an `id`. */
export interface ProviderHit {
  url?: string;
  title?: string | null;
  /** Fragments are joined. */
  text?: string | string[] | null;
  date?: string | Date | null;
  /** The source's own id, which qrels match on. */
  id?: string | number;
}

/** The hits, best first; with what the call cost, if the service says. */
export type ProviderResults = ProviderHit[] | { hits: ProviderHit[]; billedUsd?: number; credits?: number };

/** One page that an agent asks for. */
export interface ProviderFetch extends Pick<ProviderSearch, 'params' | 'apiKey' | 'signal'> {
  url: string;
}

/** The page's text; or that with its title, and what the call cost. */
export type ProviderPage = string | { text: string; title?: string | null; url?: string; billedUsd?: number };

export interface ProviderDefinition {
  /** A thrown error is a failed search. Give it a numeric `status` to say which kind: 401, 402, 429, 400 or 500. */
  search(search: ProviderSearch): ProviderResults | Promise<ProviderResults>;
  /** Reads a page for an agent's `fetch` tool. Without it, our page reader does. It fails as `search` does. */
  fetch?(fetch: ProviderFetch): ProviderPage | Promise<ProviderPage>;
  /** Runs when the command ends. A connection that is left open would keep the process alive. */
  close?(): void | Promise<void>;
}

/** Types the default export of a file that `use: module` names. */
export function defineProvider(definition: ProviderDefinition): ProviderDefinition {
  return definition;
}

/** One search result. */
export interface Hit {
  url: string;
  title: string;
  text: string;
  /** The date that the provider gave, as ISO 8601. */
  date: string | null;
  /** The source's own id, unaltered. Qrels match on it. */
  id?: string;
}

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

/** A hit of a TREC run names a document and shows nothing of it, so only qrels can grade it. */
export function onlyAnId({ id, url, title, text }: Omit<Hit, 'date'>): boolean {
  return title === '' && text === '' && (url === id || url === `doc:${id}`);
}

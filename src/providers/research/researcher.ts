export type Researcher = Record<string, never>;
